#include "ptx/parser.h"

#include <random>

#include "ptx/block_log.h"
#include "support/lab.h"

namespace warpscope::test {
namespace {

TEST(Symbols, GiveTheirNamesInTheSource) {
  EXPECT_EQ(ptx::source_name("_ZZ12matmul_tiledE6tile_a"), "tile_a");
  EXPECT_EQ(ptx::source_name("_Z5scaleILi16EEvPf"), "scale<16>");
  EXPECT_EQ(ptx::source_name("_ZN2ns4copyEPKfPf"), "copy");
  EXPECT_EQ(ptx::source_name("plain"), "plain");
}

TEST_F(Lab, CodeInlinedFromAHeaderCountsAsItsCaller) {
  const auto launch = make_launch(from_source(
      "__global__ void k(float* p) {\n\n  atomicAdd(p, 1.0f);\n}", {1}, {1}, {"f32[1]"}));
  const auto& body = resources.compiler().build(*launch, Output::optimised_ptx)->kernel->body;
  const auto atomic = std::ranges::find(body, "atom", &ptx::Instruction::opcode);
  ASSERT_NE(atomic, body.end());
  EXPECT_EQ(atomic->line, 3);
}

TEST_F(Lab, DamagedPtxIsRefusedOrLoadsButNeverCrashes) {
  const std::string ptx = resources.compiler()
                              .build(*make_launch(built_in("reduce-shuffle")), Output::debug_ptx)
                              ->compiled.ptx;
  std::mt19937 dice(7);
  int refused = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::string damaged = ptx;
    damaged.replace(dice() % ptx.size(), dice() % 12, ptx.substr(dice() % ptx.size(), dice() % 12));
    try {
      Build({}, std::make_shared<const ptx::Module>(ptx::parse(damaged, "reduce-shuffle.cu")),
            "reduce_shuffle")
          .program();
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(refused, 400);
}

TEST_F(Lab, TheBlockLogGoesBeforeEveryEndOfTheKernelAndNoOtherReturn) {
  const auto launch = make_launch(
      from_source(R"(__device__ __noinline__ int f(int x) { if (x > 9) asm("exit;"); return x + 1; }
extern "C" __global__ void k(int* p) { p[0] = f(p[1]); })",
                  {1}, {1}, {"i32[2]"}));
  const std::string plain =
      resources.compiler().build(*launch, Output::optimised_ptx)->compiled.ptx;
  const ptx::Module module = ptx::parse(ptx::with_block_log(plain, "k"), "kernel.cu");
  ASSERT_EQ(module.functions.size(), 2U);
  for (const ptx::Function& function : module.functions) {
    for (size_t i = 1; i < function.body.size(); ++i) {
      const std::string& opcode = function.body[i].opcode;
      EXPECT_EQ(function.body[i - 1].opcode == "red",
                opcode == "exit" || (opcode == "ret" && function.is_kernel))
          << function.body[i].text;
    }
  }
}

}  // namespace
}  // namespace warpscope::test
