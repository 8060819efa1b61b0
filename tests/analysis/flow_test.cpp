// The flow of known algorithms, against what their textbooks say.

#include <random>

#include "analysis/flow/data_flow.h"
#include "kernels/edits.h"
#include "support/lab.h"

namespace warpscope::test {
namespace {

class Flow : public Lab {
 protected:
  DataFlow flow_of(const LaunchConfig& config) {
    return follow_flow(resources.compiler(), make_launch(config), first_index, {});
  }
};

/// The last value of that cell.
uint32_t value_of(const DataFlow& flow, const std::string& array, uint64_t index) {
  for (uint32_t id = flow.values.size(); id-- > 0;) {
    const FlowValue& value = flow.values[id];
    if (flow.arrays[value.array].cells.name == array && value.index == index) return id;
  }
  fail("{}[{}] is not in the flow", array, index);
}

std::set<uint64_t> inputs_of(const DataFlow& flow, uint32_t value) {
  std::set<uint64_t> inputs;
  const std::vector<bool> ancestors = flow.ancestors_of(value);
  for (size_t id = 0; id < ancestors.size(); ++id) {
    if (ancestors[id] && flow.values[id].kind == FlowValue::Kind::input)
      inputs.insert(flow.values[id].index);
  }
  return inputs;
}

std::set<uint64_t> all_below(uint64_t end) {
  std::set<uint64_t> indices;
  while (indices.size() < end) indices.insert(indices.size());
  return indices;
}

TEST_F(Flow, AReductionIsATreeOfLogarithmicDepth) {
  for (const char* const kernel : {"reduce-divergent", "reduce-strided", "reduce-sequential"}) {
    const LaunchConfig config = built_in(kernel, "", "128");
    const DataFlow flow = flow_of(config);
    const uint32_t sum = value_of(flow, "sums", 0);
    EXPECT_EQ(inputs_of(flow, sum), all_below(128)) << kernel;
    EXPECT_EQ(flow.exchanges, 7U) << kernel;
    EXPECT_EQ(flow.races, 0U) << kernel;
    EXPECT_EQ(flow.values[sum].number, emulate(config).output()->at(0)) << kernel;
  }
}

TEST_F(Flow, EachTotalOfAScanComesFromTheInputsUpToIt) {
  std::mt19937 random(14);
  for (int trial = 0; trial < 4; ++trial) {
    const uint32_t threads = 2 + random() % 150;
    const DataFlow flow = flow_of(built_in("scan", "200", std::to_string(threads)));
    for (uint32_t index = 0; index < threads; ++index)
      ASSERT_EQ(inputs_of(flow, value_of(flow, "out", index)), all_below(index + 1)) << threads;
    EXPECT_EQ(flow.exchanges, std::bit_width(threads - 1)) << threads;
  }
}

TEST_F(Flow, ShufflesJoinLanesAlsoInAFunctionThatIsCalled) {
  const DataFlow flow = flow_of(from_source(R"(
__device__ __noinline__ float add(float a, float b) { return a + b; }
__global__ void k(const float* in, float* out) {
  float sum = in[threadIdx.x];
  for (int step = 4; step > 0; step /= 2) sum = add(sum, __shfl_xor_sync(~0u, sum, step));
  out[threadIdx.x] = sum;
})",
                                            {1}, {32}, {"f32[32]:iota", "f32[32]:zeros"}));
  const uint32_t sum = value_of(flow, "out", 9);
  EXPECT_EQ(inputs_of(flow, sum), (std::set<uint64_t>{8, 9, 10, 11, 12, 13, 14, 15}));
  EXPECT_EQ(flow.values[sum].number, 92);
  EXPECT_TRUE(flow.has_structure());
}

TEST_F(Flow, ALanesOwnSumGoesFromRoundToRound) {
  const DataFlow flow = flow_of(built_in("reduce-shuffle", "", "32"));
  EXPECT_EQ(inputs_of(flow, value_of(flow, "sums", 0)), all_below(32));
  for (const FlowValue& value : flow.values) EXPECT_LE(value.arrows.size(), 2U);
  EXPECT_EQ(std::ranges::count_if(
                flow.rounds,
                [](const FlowRound& round) { return round.workers == std::vector{all_lanes}; }),
            10);
}

TEST_F(Flow, ASortingNetworkIsTheSameWhateverItSwaps) {
  for (const char* const keys : {"i32[16]:iota", "i32[16]:random"}) {
    const DataFlow flow = flow_of(from_source(R"(
__global__ void k(int* keys) {
  __shared__ int s[16];
  int t = threadIdx.x;
  s[t] = keys[t];
  __syncthreads();
  for (int size = 2; size <= 16; size *= 2)
    for (int step = size / 2; step > 0; step /= 2) {
      int other = t ^ step;
      if (other > t && (s[t] > s[other]) == ((t & size) == 0)) {
        int kept = s[t]; s[t] = s[other]; s[other] = kept;
      }
      __syncthreads();
    }
  keys[t] = s[t];
})",
                                              {1}, {16}, {keys}));
    EXPECT_EQ(flow.exchanges, 4U * 5 / 2) << keys;
    for (uint64_t index = 0; index < 16; ++index)
      EXPECT_EQ(inputs_of(flow, value_of(flow, "keys", index)), all_below(16)) << keys;
  }
}

TEST_F(Flow, AnArrayThatIsOnlyComparedHasNothingButInputs) {
  const DataFlow flow =
      flow_of(from_source(R"(
__global__ void k(const int* starts, const float* in, float* out) {
  int t = threadIdx.x;
  float sum = 0;
  for (int j = starts[t]; j < starts[t + 1]; ++j) sum += in[j];
  out[t] = in[t] < in[t + 1] ? sum : 0;
})",
                          {1}, {8}, {"i32[9]:iota", "f32[9]:iota", "f32[8]:zeros"}));
  EXPECT_EQ(flow.rounds.size(), 2U);
  EXPECT_EQ(flow.exchanges, 0U);
  for (const FlowValue& value : flow.values) {
    EXPECT_EQ(value.kind, flow.arrays[value.array].cells.name == "out" ? FlowValue::Kind::written
                                                                       : FlowValue::Kind::input);
  }
}

TEST_F(Flow, OnlyArrowsBetweenWarpsWithNoBarrierAreRaces) {
  const auto races_with = [&](const std::string& barrier) {
    return flow_of(from_source(R"(__global__ void k(const float* in, float* out) {
  __shared__ float s[64];
  s[threadIdx.x] = in[threadIdx.x];
  )" + barrier + R"(;
  out[threadIdx.x] = s[63 - threadIdx.x];
})",
                               {1}, {64}, {"f32[64]:iota", "f32[64]:zeros"}))
        .races;
  };
  EXPECT_EQ(races_with("__syncthreads()"), 0U);
  EXPECT_EQ(races_with("__syncwarp()"), 64U);
}

TEST_F(Flow, AnEndlessLoopIsFollowedOnlyForAWhile) {
  const DataFlow flow = flow_of(
      from_source("__global__ void k(volatile float* a) { while (true) a[threadIdx.x] += 1; }", {1},
                  {32}, {"f32[32]:zeros"}));
  EXPECT_FALSE(flow.is_complete);
  EXPECT_FALSE(flow.rounds.empty());
}

}  // namespace
}  // namespace warpscope::test
