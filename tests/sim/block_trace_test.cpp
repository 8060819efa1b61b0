#include <random>
#include <ranges>

#include "analysis/inspection.h"
#include "support/lab.h"

namespace warpscope::test {
namespace {

using sim::Direction;
using sim::Stride;
using sim::WarpOrder;
using Kind = sim::Phase::Kind;

class Trace : public Lab {
 protected:
  BlockAnalysis analysis_of(const LaunchConfig& config, Dim3 block, bool as_written,
                            WarpOrder order = WarpOrder::in_turn) {
    return analyse_block(resources.compiler(), make_launch(config), {block, as_written, order},
                         nullptr, {});
  }

  static std::map<std::string, std::string> variables_at(const BlockAnalysis& analysis,
                                                         uint64_t position, uint32_t thread) {
    std::map<std::string, std::string> values;
    for (const auto& variable : variables_of(analysis.trace.state_at(position), thread))
      values[variable.name] = variable.value.value_or("?").english();
    return values;
  }
};

TEST_F(Trace, SteppingBackGivesExactlyTheEarlierState) {
  std::mt19937 dice(3);
  for (const char* const kernel : {"matmul-tiled", "reduce-shuffle", "histogram", "scan"}) {
    for (const WarpOrder order : {WarpOrder::in_turn, WarpOrder::greedy, WarpOrder::shuffled}) {
      const BlockAnalysis analysis = analysis_of(
          built_in(kernel, "", resources.kernels().find(kernel)->is_linear() ? "192" : "12x7"),
          {1, 0, 0}, dice() % 2 == 0, order);
      sim::Tracer forward(analysis.loaded.launch, analysis.loaded.device.memory(), {1, 0, 0},
                          order);
      // So little memory that checkpoints are thinned out.
      const sim::BlockTrace trace(forward, {}, 6 * forward.memory_bytes());
      std::map<uint64_t, sim::Tracer> seen;
      for (; !forward.block().has_finished(); forward.step()) {
        if (dice() % trace.length() < 40) seen.emplace(forward.position(), forward);
      }
      ASSERT_EQ(forward.position(), trace.length());
      ASSERT_GT(seen.size(), 10U);
      for (const auto& [position, state] : seen | std::views::reverse)
        ASSERT_TRUE(trace.state_at(position).same_state(state)) << kernel << " at " << position;
      EXPECT_FALSE(seen.begin()->second.block() == forward.block());
    }
  }
}

TEST_F(Trace, AStrideBackUndoesAStrideOn) {
  const BlockAnalysis analysis =
      analysis_of(built_in("matmul-tiled", "20", "9x9"), {2, 2, 0}, true);
  for (const Stride stride : {Stride::instruction, Stride::line, Stride::barrier, Stride::phase}) {
    for (const std::optional<uint32_t> warp :
         {std::optional<uint32_t>(1), std::optional<uint32_t>()}) {
      if (!warp && stride < Stride::barrier)
        continue;  // these take as many warps along as happen to be ready
      for (uint64_t here = 0, next = 0;
           (next = moved(analysis.trace, here, {stride, Direction::forward, warp})) <
           analysis.trace.length();
           here = next) {
        ASSERT_GT(next, here);
        ASSERT_EQ(moved(analysis.trace, next, {stride, Direction::backward, warp}), here)
            << static_cast<int>(stride);
      }
    }
  }
}

TEST_F(Trace, EveryOrderAndBuildGivesTheSamePhasesAndTheGridsResult) {
  const auto config = built_in("matmul-tiled", "30x40x25", "12x12");
  const auto whole = emulate(config).output();
  for (const WarpOrder order : {WarpOrder::in_turn, WarpOrder::greedy, WarpOrder::shuffled}) {
    for (const bool as_written : {false, true}) {
      const BlockAnalysis analysis = analysis_of(config, {3, 1, 0}, as_written, order);
      const auto& phases = analysis.trace.phases();
      ASSERT_EQ(phases.size(), 3U * 4 + 1);
      for (size_t i = 0; i < 12; ++i)
        EXPECT_EQ(phases[i].kind,
                  (std::array{Kind::load, Kind::barrier, Kind::multiply, Kind::barrier}[i % 4]));
      EXPECT_EQ(phases.back().kind, Kind::store);
      float stored = 0;
      analysis.trace.state_at(UINT64_MAX)
          .memory()
          .read(analysis.address_of({2, {14, 38}}), {reinterpret_cast<uint8_t*>(&stored), 4});
      EXPECT_NEAR(stored, whole->at(14 * 40 + 38), as_written ? 1e-5 : 0);  // -G does not fuse
    }
  }
}

TEST_F(Trace, TilesKnowTheirShapesOriginsWritersAndPaddingAtAnySize) {
  const BlockAnalysis analysis =
      analysis_of(built_in("matmul-tiled", "32767x32768x70", "32x8"), {5, 4095, 0}, false);
  ASSERT_EQ(analysis.tiles.size(), 2U);
  EXPECT_EQ(std::tuple(analysis.tiles[0].name, analysis.tiles[0].count, analysis.tiles[0].columns),
            std::tuple("tile_a", 64U, 8U));
  EXPECT_EQ(std::tuple(analysis.tiles[1].name, analysis.tiles[1].count, analysis.tiles[1].columns),
            std::tuple("tile_b", 256U, 32U));
  const sim::Tracer state =
      analysis.trace.state_at(analysis.trace.phases()[4].end);  // the second load
  const sim::SharedWord& loaded = state.shared_words()[2 * 8 + 3];
  EXPECT_EQ(analysis.name_of({false, loaded.origin}), "A[32762][11]");
  EXPECT_EQ(loaded.writer, 2 * 32 + 3);
  const sim::SharedWord& padding = state.shared_words()[7 * 8];
  EXPECT_TRUE(padding.written_at > 0 && padding.origin == 0 && !padding.is_data);
}

TEST_F(Trace, LoadsPerElementAreCountedForBothKernels) {
  const auto naive = make_launch(built_in("matmul-naive", "96", "8x8"));
  const BlockAnalysis analysis =
      analyse_block(resources.compiler(), make_launch(built_in("matmul-tiled", "96", "8x8")),
                    {first_index, false}, naive.get(), {});
  ASSERT_EQ(analysis.loads.size(), 2U);
  EXPECT_EQ(analysis.loads[0].per_element, 2 * 96 / 8);
  EXPECT_EQ(analysis.loads[1].per_element, 2 * 96);
}

TEST_F(Trace, VariablesHaveTheirNamesAndValues) {
  auto config = blackboard_config(built_in("matmul-tiled"));
  const BlockAnalysis analysis = analysis_of(config, {1, 0, 0}, true);
  EXPECT_EQ(
      variables_at(analysis, 0, 9).contains("sum") ? variables_at(analysis, 0, 9).at("sum") : "?",
      "?");
  const auto launch = make_launch(config);
  double sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += launch->allocations[0].content.value_at(2 * 8 + k) *
           launch->allocations[1].content.value_at(k * 8 + 5);
  const auto values = variables_at(analysis, analysis.trace.phases()[3].end, 2 * 4 + 1);
  EXPECT_EQ(std::tuple(values.at("row"), values.at("col"), values.at("sum"), values.at("K")),
            std::tuple("2", "5", fmt::format("{}", sum), "8"));
}

TEST_F(Trace, AVariableKeepsItsValueOnTheOtherSideOfABranch) {
  const BlockAnalysis analysis = analysis_of(from_source(R"(__global__ void k(int* p) {
    int v = p[threadIdx.x] + 100;
    if (threadIdx.x < 5) {
      v = 7;
      p[0] = v;
    } else {
      p[1] = v;
    }
  })",
                                                         {1}, {32}, {"i32[32]:iota"}),
                                             first_index, true);
  const auto position = next_breakpoint(analysis.trace, 0, analysis.trace.length(), {7}, 0);
  ASSERT_TRUE(position);
  EXPECT_EQ(variables_at(analysis, *position, 20).at("v"), "120");
}

TEST_F(Trace, ItKnowsWhoWroteACellAndWhoReadIt) {
  const BlockAnalysis analysis = analysis_of(built_in("matmul-tiled"), first_index, true);
  const sim::ValueLifetime history =
      history_of(analysis.trace, {true, 4 * (3 * 16 + 7)}, analysis.trace.phases()[6].end, {});
  ASSERT_TRUE(history.write);
  EXPECT_EQ(std::pair(history.write->thread, history.write->line), std::pair(3U * 16 + 7, 30));
  EXPECT_EQ(analysis.trace.phase_at(history.write->position), 4U);
  ASSERT_EQ(history.reads.size(), 16U);
  for (const sim::ThreadAccess& read : history.reads)
    EXPECT_EQ(std::pair(read.thread / 16, read.line), std::pair(3U, 39));
}

TEST_F(Trace, ItFindsTheBlockThatWroteAnElement) {
  const BlockAnalysis analysis = analysis_of(built_in("transpose-padded"), first_index, false);
  const auto found = answer(analysis, {false, analysis.address_of({1, {40, 100}})}, 0, {});
  EXPECT_EQ(found.block, (Dim3{1, 3, 0}));
  EXPECT_TRUE(found.history.write);
}

TEST_F(Trace, AFaultEndsTheTimelineAndKeepsWhatCameBefore) {
  const BlockAnalysis analysis = analysis_of(
      from_source("__global__ void k(int* p) {\n p[0] = 1;\n p[9] = 2;\n}", {1}, {1}, {"i32[4]"}),
      first_index, true);
  ASSERT_TRUE(analysis.trace.fault());
  EXPECT_EQ(analysis.trace.fault()->lines, std::vector{3});
  EXPECT_EQ(moment_at(analysis.trace, UINT64_MAX).accesses.size(), 1U);
}

}  // namespace
}  // namespace warpscope::test
