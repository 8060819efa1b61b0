// The emulator against a real GPU, on seeded random kernels. random_results.txt holds what the GPU
// gave; with WARPSCOPE_RECORD_RESULTS=FILE, the GPU test writes such a file.

#include "base/hash.h"
#include "base/text.h"
#include "platform/system.h"
#include "sim/random_kernel.h"
#include "support/lab.h"

namespace warpscope::test {
namespace {

constexpr int recorded_seeds = 24;

LaunchConfig experiment_for(Lab& lab, const RandomKernel& kernel) {
  const uint64_t values = kernel.grid.volume() * kernel.block.volume() * kernel.statements.size();
  return lab.from_source(kernel.source, kernel.grid, kernel.block,
                         {"f32[256]:random", fmt::format("u64[{}]:zeros", values)});
}

std::string result_line(int seed, const RandomKernel& kernel, const Array& out) {
  return fmt::format("seed {} source {:016x} result {:016x}\n", seed, text_hash(kernel.source),
                     text_hash(bytes_of(out)));
}

class RandomKernels : public Lab, public ::testing::WithParamInterface<int> {};

TEST_P(RandomKernels, GiveWhatTheGpuGave) {
  const RandomKernel kernel = random_kernel(GetParam());
  const auto config = experiment_for(*this, kernel);
  const std::string recorded = read_text(data_file("random_results.txt"));
  for (const auto output : {Output::optimised_ptx, Output::debug_ptx}) {
    for (const auto vectors : {sim::best_vectors(), sim::Vectors::portable}) {
      const std::string line =
          result_line(GetParam(), kernel, *emulate(config, output, vectors)[1]);
      EXPECT_NE(recorded.find(line), std::string::npos)
          << line << "-G: " << (output == Output::debug_ptx);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomKernels, ::testing::Range(0, recorded_seeds));

/// Names the earliest statement that differs, for the later ones use its result.
void expect_same(const RandomKernel& kernel, const Array& gpu, const Array& emulator, int seed) {
  const auto* const real = reinterpret_cast<const uint64_t*>(gpu.bytes().data());
  const auto* const emulated = reinterpret_cast<const uint64_t*>(emulator.bytes().data());
  for (size_t statement = 0; statement < kernel.statements.size(); ++statement) {
    for (size_t i = statement; i < gpu.count(); i += kernel.statements.size()) {
      if (real[i] == emulated[i]) continue;
      ADD_FAILURE() << fmt::format("seed {}, thread {}: {} gives {:x} on the GPU and {:x} here",
                                   seed, i / kernel.statements.size(), kernel.statements[statement],
                                   real[i], emulated[i]);
      return;
    }
  }
}

TEST_F(GpuLab, RandomKernelsEqualTheEmulator) {
  const int seeds = parse_number<int>(environment_variable("WARPSCOPE_SEEDS").value_or(""))
                        .value_or(recorded_seeds);
  std::string results = fmt::format("# Recorded on {} with CUDA {}\n", device().profile.full_name,
                                    resources.compiler().version());
  for (int seed = 0; seed < seeds; ++seed) {
    const RandomKernel kernel = random_kernel(seed);
    const auto config = experiment_for(*this, kernel);
    const auto real = on_gpu(config).arrays[1];
    expect_same(kernel, *real, *emulate(config).arrays[1], seed);
    if (seed < recorded_seeds) results += result_line(seed, kernel, *real);
  }
  if (const auto file = environment_variable("WARPSCOPE_RECORD_RESULTS"))
    replace_file(*file, {results});
}

}  // namespace
}  // namespace warpscope::test
