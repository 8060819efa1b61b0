// What courses use of CUDA's device libraries, in both builds and under the checker.

#include <algorithm>
#include <cstdlib>

#include "analysis/check/check.h"
#include "support/lab.h"

namespace warpscope::test {
namespace {

class Library : public Lab {
 protected:
  LaunchConfig with_body(const std::string& head, const std::string& body) {
    return from_source(head +
                           "\n__global__ void k(const int* in, int* out) { int t = threadIdx.x;\n" +
                           body + "\n}",
                       {1}, {64}, {"i32[64]:iota", "i32[64]"});
  }

  /// `expected(t)` is what thread t must leave in out[t].
  void expect(const std::string& head, const std::string& body, int (*expected)(int)) {
    const auto config = with_body(head, body);
    std::vector<double> values(64);
    for (int t = 0; t < 64; ++t) values[t] = expected(t);
    for (const auto build : {Output::optimised_ptx, Output::debug_ptx})
      EXPECT_EQ(values_of(*emulate(config, build, sim::best_vectors())[1]), values) << body;
    for (const auto& report : check(resources.compiler(), make_launch(config), {}, {}).reports)
      ADD_FAILURE() << report.finding.message;
  }
};

constexpr const char* groups = R"(#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;)";

TEST_F(Library, CooperativeGroupsReduceScanAndCoalesce) {
  expect(groups, R"(auto block = cg::this_thread_block();
    auto tile = cg::tiled_partition<16>(block);
    out[t] = cg::reduce(tile, (float)in[t], cg::plus<float>()) + 1000 * cg::inclusive_scan(tile, 1);
    if (t % 2) out[t] += 100000 * cg::coalesced_threads().size();)",
         [](int t) { return t / 16 * 256 + 120 + 1000 * (t % 16 + 1) + t % 2 * 1600000; });
}

TEST_F(Library, APipelineOfOneThreadCopies) {
  expect("#include <cuda/pipeline>", R"(__shared__ int s[64];
    auto pipe = cuda::make_pipeline();
    pipe.producer_acquire();
    cuda::memcpy_async(s + t, in + t, sizeof(int), pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    __syncthreads();
    out[t] = s[63 - t];)",
         [](int t) { return 63 - t; });
}

TEST_F(Library, ABarrierWaitsForTheCopiesOfAllThreads) {
  expect("#include <cuda/barrier>", R"(__shared__ int s[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> ready;
    if (t == 0) init(&ready, 64);
    __syncthreads();
    cuda::memcpy_async(s + t, in + t, cuda::aligned_size_t<4>(4), ready);
    ready.arrive_and_wait();
    out[t] = s[63 - t];)",
         [](int t) { return 63 - t; });
}

TEST_F(Library, AtomicReferencesReleaseAndAcquire) {
  expect("#include <cuda/atomic>\n__device__ int ready, data;",
         R"(cuda::atomic_ref<int, cuda::thread_scope_device> flag(ready);
    if (t == 63) { data = 7; flag.store(1, cuda::memory_order_release); }
    while (flag.load(cuda::memory_order_acquire) == 0) {}
    out[t] = data;)",
         [](int) { return 7; });
}

TEST_F(Library, CubScansABlock) {
  expect("#include <cub/cub.cuh>", R"(using Scan = cub::BlockScan<int, 64>;
    __shared__ Scan::TempStorage room;
    Scan(room).InclusiveSum(in[t], out[t]);)",
         [](int t) { return t * (t + 1) / 2; });
}

TEST_F(Library, HalvesAndBfloatsHaveTheirMath) {
  expect(
      "#include <cuda_fp16.h>\n#include <cuda_bf16.h>",
      R"(half2 pair = __hfma2(__float2half2_rn(in[t]), __floats2half2_rn(2, 0), __float2half2_rn(1));
    __nv_bfloat16 root = hsqrt(__int2bfloat16_rn(in[t % 8] * in[t % 8]));
    out[t] = (int)__low2float(pair) + 1000 * (int)root + 10000 * (int)(hexp(__int2half_rn(in[2])) * (half)10);)",
      [](int t) { return 2 * t + 1 + 1000 * (t % 8) + 730000; });
}

TEST_F(Library, BytesOfAWordSaturateAndCompareOnTheirOwn) {
  expect("", R"(unsigned word = in[t] * 0x04000001;
    out[t] = __vsadu4(__vaddus4(word, 0x80000000), 0x00000500) + (__vcmpgtu4(word, 0x20) & 1) + 10000 * (__vabsdiffs2(word, 40) & 0xff)
           + 1000000 * (__vmaxs2(word, 9) & 0xff);)",
         [](int t) {
           return std::min(4 * t + 128, 255) + 5 + t + (t > 32 ? 1 : 0) + 10000 * std::abs(t - 40) +
                  1000000 * std::max(t, 9);
         });
}

TEST_F(Library, WhatIsNotSupportedIsNamedWithItsLine) {
  for (const auto& [head, body, words] :
       {std::tuple{"", "int* p = (int*)malloc(4); *p = t; out[t] = (size_t)p;",
                   "Line 3: the emulator does not support malloc"},
        {groups, "cg::this_grid().sync();",
         "Line 6: the emulator does not support cooperative launches"},
        {groups,
         "out[t] = cg::reduce(cg::tiled_partition<64>(cg::this_thread_block()), t, "
         "cg::plus<int>());",
         "tiles of more than 32 threads"}}) {
    EXPECT_HAS(error_of([&] { emulate(with_body(head, body)); }), words);
  }
}

}  // namespace
}  // namespace warpscope::test
