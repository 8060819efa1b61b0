#include "sweep/ladder.h"

#include <random>

#include "analysis/block_analysis.h"
#include "base/text.h"
#include "cuda/roofs.h"
#include "kernels/edits.h"
#include "measure/gpu_run.h"
#include "support/lab.h"
#include "sweep/sweep.h"

namespace warpscope::test {
namespace {

constexpr std::array rungs{"matmul-coarsened",     "matmul-registers",   "matmul-vectorised",
                           "matmul-warp-tiled",    "matmul-best",        "matmul-tensor",
                           "matmul-double",        "matmul-half-inputs", "matmul-half-mma",
                           "matmul-half-swizzled", "matmul-half"};

/// Sides around the tiles' own, with and without rows of whole float4s.
std::vector<std::string> awkward_sizes(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::string> sizes{"1x1x1", "129x132x33", "128x128x16", "3x260x2", "260x136x168"};
  for (int i = 0; i < 3; ++i)
    sizes.push_back(
        fmt::format("{}x{}x{}", 1 + random() % 150, 1 + random() % 150, 1 + random() % 70));
  return sizes;
}

class EachRung : public Lab, public ::testing::WithParamInterface<const char*> {};

TEST_P(EachRung, IsRightAtAnySizeInTheEmulator) {
  for (const std::string& size : awkward_sizes(5)) {
    const auto verification = *emulate(built_in(GetParam(), size)).verification;
    EXPECT_TRUE(verification.passed) << size << ": " << verification.complaint;
  }
}

// A trace looks at unused operands too.
TEST_P(EachRung, NoOperandLiesOutsideItsFrame) {
  for (const Output output : {Output::optimised_ptx, Output::debug_ptx}) {
    const auto linked =
        resources.compiler().build(*make_launch(built_in(GetParam())), output)->program();
    for (const sim::Routine& routine : linked->routines) {
      for (const sim::Op& op : std::span(linked->ops).subspan(routine.first_op, routine.op_count)) {
        for (const sim::Ref& ref : op.source)
          ASSERT_TRUE(ref.bank != sim::Bank::registers || ref.slot < routine.rows) << op.line;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Ladder, EachRung, ::testing::ValuesIn(rungs),
                         [](const auto& rung) { return replace_all(rung.param, "-", "_"); });

TEST_F(Lab, TheErrorOfEachPrecisionIsOfItsOwnOrder) {
  const auto error_of_kernel = [&](const char* name) {
    return emulate(built_in(name, "32x32x256")).verification->largest_error;
  };
  EXPECT_LT(error_of_kernel("matmul-double"), 1e-13);
  EXPECT_GT(error_of_kernel("matmul-tiled"), 1e-7);
  EXPECT_LT(error_of_kernel("matmul-tiled"), 1e-4);
  EXPECT_GT(error_of_kernel("matmul-tensor"), 1e-3);
}

TEST_F(Lab, TheLooserAndTheTighterToleranceBothCatchOneMissingTerm) {
  for (const auto& [name, from, to] :
       {std::tuple{"matmul-tensor", "load4(B, K, N", "load4(B, K - 1, N"},
        {"matmul-half", "B, K, N, start", "B, K - 1, N, start"},
        {"matmul-double", "double sum = 0", "float sum = 0"}}) {
    LaunchConfig launch = built_in(name, "16x16x1024");
    set_text(launch, replace_all(launch.text(), from, to));
    EXPECT_FALSE(emulate(launch).verification->passed) << name;
  }
}

TEST_F(Lab, EachLaunchThatTheRulesOfAHalfRungAllowIsRight) {
  std::mt19937 random(7);
  const auto power = [&](int least, int choices) { return least << (random() % choices); };
  for (const char* const name : {"matmul-half-swizzled", "matmul-half"}) {
    for (int allowed = 0; allowed < 3;) {
      LaunchConfig launch = built_in(name, allowed == 0 ? "70x67x75" : "70x72x200");
      launch.block = Dim3(8 * (1 + random() % 4), 4 * (1 + random() % 4));
      launch.defines = {fmt::format("ROWS={}", 4 * (1 + random() % 4)),
                        fmt::format("COLUMNS={}", 2 * (1 + random() % 4)),
                        fmt::format("DEPTH={}", power(16, 3)),
                        fmt::format("STAGES={}", power(2, 2))};
      try {
        make_launch(launch);
      } catch (const Error&) {
        continue;
      }
      ++allowed;
      EXPECT_TRUE(emulate(launch).verification->passed) << make_launch(launch)->description();
    }
  }
}

TEST_F(Lab, ThePipelineGetsItsSharedMemoryAndFitsAnRtx3060) {
  LaunchConfig launch = built_in("matmul-half");
  launch.gpu = resources.profile("rtx3060");
  EXPECT_EQ(make_launch(launch)->shared_bytes, 4U * 256 * 32 * 2);
  EXPECT_TRUE(emulate(launch).verification->passed);
}

TEST_F(Lab, TheLadderClimbsInOrderAndKeepsOtherPrecisionsApart) {
  std::vector<std::string> names;
  for (const LaunchConfig& launch : ladder_launches(resources.kernels(), built_in("heat")))
    names.push_back(launch.name());
  EXPECT_EQ(replace_all(join(names, " "), "matmul-", ""),
            "uncoalesced naive tiled coarsened registers vectorised warp-tiled best cublas double "
            "tensor half-inputs half-mma half-swizzled half cublas-half");
}

TEST(Edits, OnlyNewCodeCountsAsAdded) {
  EXPECT_EQ(lines_added("int a;\n{\nuse(a); // old\n}\nend();\n",
                        "// new comment\nint a;\nint b;\n{\n  use(a); // new\n}\nstop();\n"),
            (std::set{3, 7}));
}

TEST_F(Lab, TheTraceSaysWhichThreadHasEachElementOfTheBlockTile) {
  const auto analysis =
      analyse_block(resources.compiler(), make_launch(built_in("matmul-warp-tiled", "256x256x16")),
                    {{1, 1, 0}}, nullptr, {});
  ASSERT_EQ(analysis.owners.size(), 128U * 128U);
  // From the kernel's text: warp 3 starts at (32, 64), and its lane 3 four further each way.
  EXPECT_EQ(analysis.owners[(32 + 4) * 128 + 64 + 4], 3 * 32 + 3);
  for (const int thread : {0, 77, 255}) EXPECT_EQ(std::ranges::count(analysis.owners, thread), 64);
}

TEST_F(Lab, ALaunchThatBreaksAKernelsRuleSaysWhich) {
  EXPECT_HAS(error_of([&] { make_launch(built_in("matmul-best", "", "12x12")); }), "multiple of 8");
  LaunchConfig old = built_in("matmul-tensor");
  old.gpu = resources.profile("t4");
  EXPECT_HAS(error_of([&] { make_launch(old); }), "compute capability 8.0");
  old = default_config(resources.kernels().find("matmul-best"), old.gpu);
  EXPECT_TRUE(emulate(old).verification->passed) << "without asynchronous copies";
}

TEST_F(GpuLab, EveryRungIsRightAtAnySizeAndEqualsTheEmulator) {
  for (const char* const name : rungs) {
    for (const std::string& size : awkward_sizes(6)) {
      const auto real = on_gpu(built_in(name, size));
      EXPECT_TRUE(real.verification->passed) << name << " " << size << real.verification->complaint;
      if (real.launch->work.precision == "TF32" || real.launch->work.precision == "FP16")
        continue;  // their rounding is not published
      EXPECT_TRUE(bytes_of(*real.output()) == bytes_of(*emulate(built_in(name, size)).output()))
          << name << " " << size;
    }
  }
}

TEST_F(GpuLab, CublasGivesTheProductWithSumsInTrueSinglePrecision) {
  for (const char* const name : {"cublas", "cublas-half"}) {
    const auto outcome =
        on_gpu(cublas_launch(resources.kernels(), name, {300, 200, 1000}, device().profile));
    EXPECT_TRUE(outcome.verification->passed) << name << outcome.verification->complaint;
  }
}

TEST_F(GpuLab, TheMeasuredRoofsLieUnderThePeaks) {
  const RooflinePeaks roofs = resources.gpus().measure_roofs(
      device(), resources.compiler(), resources.kernels().probes("roofs"), {});
  EXPECT_GT(roofs.gflops, 0);
  EXPECT_LT(roofs.gflops, 1.2 * device().profile.peak_gflops());
  EXPECT_LT(roofs.gb_per_s, device().profile.dram_gb_per_s);
}

}  // namespace
}  // namespace warpscope::test
