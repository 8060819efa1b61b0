#pragma once

#include "launch/compiler.h"
#include "ptx/parser.h"

namespace warpscope::test {

/// Lines 2 to 6 are those that the PTX below names.
constexpr const char* shift_source =
    R"(__global__ void shift(const int* from, int* to, Holder holder) {
  __shared__ int tile[32];
  tile[threadIdx.x] = from[threadIdx.x];
  __syncthreads();
  to[threadIdx.x] = tile[31 - threadIdx.x];
  holder.table[0][threadIdx.x] = threadIdx.x + holder.extra;
}
)";

constexpr const char* shift_ptx = R"(
.version 8.0
.target sm_90
.address_size 64
.file 1 "shift.cu"
.visible .entry shift(.param .u64 from, .param .u64 to, .param .align 8 .b8 holder[16]) {
  .reg .b32 %r<9>;
  .reg .b64 %rd<9>;
  .shared .align 4 .b8 tile[128];
  .loc 1 3 0
  ld.param.u64 %rd1, [from];
  mov.u32 %r1, %tid.x;
  mul.wide.u32 %rd2, %r1, 4;
  add.s64 %rd3, %rd1, %rd2;
  ld.global.u32 %r2, [%rd3];
  mov.u32 %r3, tile;
  mad.lo.s32 %r4, %r1, 4, %r3;
  st.shared.u32 [%r4], %r2;
  .loc 1 4 0
  bar.sync 0;
  .loc 1 5 0
  mad.lo.s32 %r5, %r1, -4, %r3;
  ld.shared.u32 %r6, [%r5+124];
  ld.param.u64 %rd4, [to];
  add.s64 %rd5, %rd4, %rd2;
  st.global.u32 [%rd5], %r6;
  .loc 1 6 0
  ld.param.u64 %rd6, [holder+8];
  ld.global.u64 %rd7, [%rd6];
  ld.param.u32 %r7, [holder];
  add.s32 %r8, %r1, %r7;
  add.s64 %rd8, %rd7, %rd2;
  st.global.u32 [%rd8], %r8;
  ret;
}
)";

/// Has that one kernel, for every kind of build.
class ShiftCompiler : public Compiler {
 public:
  std::shared_ptr<const Build> build_kernel(const DeviceCode& /*module*/, const std::string& entry,
                                            int capability, Output /*output*/,
                                            const std::stop_token& /*stop*/) override {
    return std::make_shared<const Build>(
        Compiled{.capability = capability, .registers = {{entry, 16}}},
        std::make_shared<const ptx::Module>(ptx::parse(shift_ptx, "shift.cu")), entry);
  }
  int nearest_target(int capability) const override { return capability; }
};

/// `from` and `to` point into one allocation, the second at element `to_element`. A structure holds
/// a pointer to a table, which holds one into a second output.
inline Launch shift_launch(const arch::GpuProfile& gpu, uint64_t to_element = 40) {
  std::vector<uint8_t> holder(16);
  holder[0] = 100;
  const std::vector<uint8_t> word(8);
  Launch launch{.name = "shift", .entry = "shift", .block = Dim3{32}, .gpu = gpu};
  launch.code = {.file = "shift.cu", .source = std::string(shift_source)};
  launch.parameters = {{"from", word, {{0, 0, 0}}},
                       {"to", word, {{0, 0, 4 * to_element}}},
                       {"holder", holder, {{8, 1, 0}}}};
  launch.allocations = {{"both", {ElementType::i32, {72}, Fill::iota}, true},
                        {"table", {ElementType::u64, {1}}, false, {{0, 2, 8}}},
                        {"counts", {ElementType::i32, {34}}, true}};
  launch.function = "shift";
  return launch;
}

inline std::vector<double> expected_shift(size_t allocation) {
  std::vector<double> values(allocation == 0 ? 72 : 34);
  for (int i = 0; i < std::ssize(values); ++i)
    values[i] = allocation == 0 ? (i < 40 ? i : 71 - i) : (i < 2 ? 0 : 98 + i);
  return values;
}

}  // namespace warpscope::test
