#include <random>

#include "base/byte_set.h"
#include "base/text.h"
#include "program/desktop/code_images.h"
#include "program/run_file.h"
#include "support/lab.h"
#include "syntax/call_site.h"

namespace warpscope::test {
namespace {

using Words = std::vector<std::string>;

NvccLine line_of(std::string_view text) {
  const auto words = split(text, ' ');
  return parse_nvcc_line({words.begin(), words.end()});
}

TEST(NvccLine, PartsWhatCompilesFromWhatLinksAndLeavesOutNvidiasLibraries) {
  const NvccLine line = line_of(
      "-O2 -lineinfo -DN=4 -arch=sm_61 -gencode arch=compute_86,code=sm_86 a.cu b.o -lcublas,m "
      "-Xcompiler -fopenmp -o a");
  EXPECT_EQ(line.sources, Words{"a.cu"});
  EXPECT_EQ(line.compiling, (Words{"-O", "2", "-lineinfo", "-D", "N=4", "-Xcompiler", "-fopenmp"}));
  EXPECT_EQ(line.linking, (Words{"b.o", "-lm", "-fopenmp"}));
  EXPECT_EQ(line.output, "a");
  EXPECT_EQ(line_of("-dc a.cu").goal, NvccLine::Goal::objects);
  EXPECT_TRUE(line_of("--ptxas-options=-O2,-v a.cu").reports_resources());
  EXPECT_TRUE(line_of("--resource-usage a.cu").reports_resources());
  EXPECT_FALSE(line_of("-Xptxas -O2 a.cu").reports_resources());
  EXPECT_HAS(error_of([] { line_of("a.cu -o"); }), "-o needs a value");
}

/// __CUDA_ARCH__ / 10 in the image that the GPU loads, or 0.
int loaded_architecture(std::string_view options, int capability) {
  const auto image = choose_image(
      images_for(line_of(options), {75, 80, 86, 89, 90, 100, 103, 120}, capability), capability);
  return image ? image->source.capability : 0;
}

// The CUDA C++ Programming Guide, "Binary Compatibility" and "PTX Compatibility".
TEST(CodeImages, AGpuPrefersMachineCodeOfItsFamilyAndThenTheNewestOlderPtx) {
  constexpr std::string_view mixed =
      "-gencode arch=compute_80,code=sm_80 -gencode=arch=compute_86,code=compute_86 "
      "--generate-code arch=compute_100,code=[sm_100,compute_100]";
  const std::vector<std::tuple<std::string_view, int, int>> cases{
      {mixed, 75, 0},
      {mixed, 80, 80},
      {mixed, 89, 80},
      {mixed, 90, 86},
      {mixed, 120, 100},
      {"-arch=sm_90", 75, 0},
      {"-arch=sm_86", 80, 0},
      {"-arch=sm_86", 120, 86},
      {"-arch=sm_90 -arch=sm_75", 75, 75},
      {"-arch=compute_75 -code=sm_80,sm_86", 86, 75},
      {"-arch=compute_75 -code=sm_80,sm_86", 90, 0},
      {"-gencode arch=compute_90a,code=compute_90a", 100, 0},
      {"-arch=sm_90a", 100, 90},
      {"-gencode arch=compute_100f,code=sm_100f", 103, 100},
      {"-gencode arch=compute_100f,code=compute_100f", 120, 0},
      {"-arch=all-major", 89, 80},
      {"-arch=all", 89, 89},
      {"-arch=native", 86, 86},
      {"-arch=sm_52", 90, 52},
      {"-arch=sm_75", 61, 0},
      {"-O2", 61, 75},
      {"-O2", 90, 89}};
  for (const auto& [options, capability, expected] : cases)
    EXPECT_EQ(loaded_architecture(options, capability), expected) << options << " " << capability;
  for (const char* const wrong : {"-arch=86", "-code=sm_80", "-gencode arch=compute_90,code=sm_80",
                                  "-arch=sm_80 -code=sm_80", "-gencode sm_80"})
    EXPECT_NE(error_of([&] { loaded_architecture(wrong, 90); }), "") << wrong;
}

TEST(RunFile, OfVersion1StillOpens) {
  const ProgramRun run = parse_run(map_file(data_file("twice-v1.run")));
  EXPECT_EQ(run.command.files, Words{"twice.cu"});
  EXPECT_HAS(run.units.at(0).ptx, ".entry _Z5twicePi");
  EXPECT_HAS(run.kernels.at(0).source.text(), "values[threadIdx.x] *= 2");
  EXPECT_EQ(run.launches.at(0).data->arrays.at(0).content.size, 16U);
}

TEST(RunFile, HoldsAFilesTextOnceForAllItsKernels) {
  const Scratch scratch;
  start_run_file(scratch / "run");
  const SharedText text(std::string(10'000, 'x'));
  RunWriter writer(scratch / "run");
  writer.add(CompiledUnit{"a.cu"});
  for (int kernel = 0; kernel < 50; ++kernel) writer.add(ProgramKernel{"k", 0, "a.cu", text});
  EXPECT_LT(writer.size(), 20'000U);
  const ProgramRun run = parse_run(map_file(scratch / "run"));
  EXPECT_EQ(run.kernels.at(49).source, text);
  EXPECT_EQ(&run.kernels[49].source.text(), &run.kernels[0].source.text());
}

TEST(Statement, TellsWhetherAResultIsTakenAndWhatTheArgumentsAre) {
  constexpr std::string_view source =
      "// cudaMalloc(&old, 1);\n"
      "if (n > 0) cudaMalloc((void**)&m.rows,\n"
      "                      size(a, b) * sizeof(unsigned int));\n"
      "CHECK(cudaFree(x));\n";
  EXPECT_FALSE(find_call(source, 1, "cudaMalloc").is_found);
  const WrittenCall call = find_call(source, 3, "cudaMalloc");
  EXPECT_TRUE(call.is_discarded);
  EXPECT_EQ(variable_in(call.argument(0)), "m.rows");
  EXPECT_EQ(type_measured_in(call.argument(1)), "unsigned int");
  EXPECT_TRUE(find_call(source, 4, "cudaFree").is_found);
  EXPECT_FALSE(find_call(source, 4, "cudaFree").is_discarded);
}

TEST(Statement, TellsADeclarationFromACall) {
  EXPECT_EQ(declared_on("thrust::device_vector<int> keys(n);", 1), "keys");
  EXPECT_EQ(declared_on("  sums = upload(x);", 1), "sums");
  for (const char* const call :
       {"printf(x);", "thrust::sort(a, b);", "p->grow(4);", "return f(x);"})
    EXPECT_EQ(declared_on(call, 1), "") << call;
}

TEST(ByteSet, AgreesWithAFlagForEachByte) {
  std::mt19937 random(15);
  for (int round = 0; round < 200; ++round) {
    const uint64_t size = 1 + random() % 400;
    ByteSet set(size);
    std::vector<bool> flags(size);
    for (int step = 0; step < 8; ++step) {
      const uint64_t begin = random() % size;
      const uint64_t end = std::min<uint64_t>(size, begin + random() % 150);
      for (const bool is_in : {true, false}) {
        const auto first = static_cast<uint64_t>(
            std::find(flags.begin() + begin, flags.begin() + end, is_in) - flags.begin());
        ASSERT_EQ(set.find(begin, end, is_in).value_or(end), first);
      }
      set.add(begin, end);
      std::fill(flags.begin() + begin, flags.begin() + end, true);
      ASSERT_EQ(set.count(), static_cast<uint64_t>(std::ranges::count(flags, true)));
    }
    EXPECT_EQ(ByteSet(size, set.words()).count(), set.count());
  }
}

TEST(RunFile, IsReadAsFarAsItIsWholeAndItsLoopsAreFound) {
  const Scratch scratch;
  start_run_file(scratch / "run");
  {
    RunWriter writer(scratch / "run");
    writer.add(HostCall{.name = "cudaMalloc"});
    for (int round = 0; round < 5; ++round) {
      for (const char* const name : {"cudaMemset", "cudaMemcpy"})
        writer.add(HostCall{.name = name, .stream = 0});
    }
  }
  const ProgramRun whole = parse_run(map_file(scratch / "run"));
  ASSERT_EQ(whole.calls.size(), 11U);
  const Outline::Loop loop = whole.outline.loops.at(0);
  EXPECT_EQ(std::tuple(loop.first, loop.period, loop.rounds), std::tuple(1U, 2U, 5U));
  EXPECT_EQ(parse_run({whole.file.start, whole.file.size - 3}).calls.size(), 10U);
}

}  // namespace
}  // namespace warpscope::test
