#include "support/lab.h"

#include <random>
#include <set>

#include "base/hash.h"
#include "cuda/gpus.h"
#include "cuda/nvrtc.h"
#include "kernels/arguments.h"
#include "measure/gpu_run.h"
#include "platform/cache.h"
#include "platform/system.h"
#include "sim/grid.h"

namespace warpscope::test {

fs::path data_file(const std::string& name) { return find_data_folder() / "test-data" / name; }

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  ADD_FAILURE() << "expected an error";
  return {};
}

Finding finding_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Fault& fault) {
    return fault.finding();
  }
  ADD_FAILURE() << "expected a finding";
  return {};
}

Scratch::Scratch() : Scratch(std::to_string(std::random_device()())) {}

Scratch::Scratch(std::string_view name) {
  auto number = static_cast<uint32_t>(text_hash(name));
  do {
    path_ = fs::temp_directory_path() / fmt::format("warpscope Übung {:x}", number++);
  } while (!fs::create_directories(path_));
}

std::string identity_of_this_test() {
  const ::testing::TestInfo& test = *::testing::UnitTest::GetInstance()->current_test_info();
  std::string identity = fmt::format("{}.{}", test.test_suite_name(), test.name());
  const fs::path sources = fs::canonical(data_file("")) / "../../src";
  std::set<std::string> digests;
  for (const char* const library : {"launch", "program", "watch"}) {
    std::error_code is_missing;  // A bundle for a GPU host has no sources.
    for (const auto& entry : fs::recursive_directory_iterator(sources / library, is_missing)) {
      if (entry.is_regular_file()) digests.insert(digest_of(read_file(entry.path(), 1 << 20)));
    }
  }
  for (const std::string& digest : digests) identity += digest;
  return identity;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const std::string& name, std::string_view content) const {
  fs::create_directories((path_ / name).parent_path());
  replace_file(path_ / name, {content});
  return path_ / name;
}

Lab::Lab()
    : resources(find_data_folder(), scratch / "settings", cuda::make_toolchain(),
                cuda::make_gpus()) {}

LaunchConfig Lab::built_in(const std::string& name, const std::string& size,
                           const std::string& block) {
  LaunchConfig result = default_config(resources.kernels().find(name), resources.profile("h100"));
  if (!size.empty()) result.set_size(parse_size(size, result.sides()));
  if (!block.empty()) result.block = parse_dim3(block, verbatim("block"));
  return result;
}

LaunchConfig Lab::from_file(const fs::path& file, const std::string& entry, Dim3 grid, Dim3 block,
                            const std::vector<std::string>& arguments) {
  const FileRequest request{read_kernel_text(file), entry, arguments,
                            launch_choice(grid, block, 0)};
  return file_config(resources.compiler(), request, {.gpu = resources.profile("h100")});
}

LaunchConfig Lab::from_source(const std::string& source, Dim3 grid, Dim3 block,
                              const std::vector<std::string>& arguments) {
  return from_file(scratch.write("kernel.cu", source), "", grid, block, arguments);
}

Outcome Lab::emulate(const LaunchConfig& config) {
  return warpscope::emulate(resources.compiler(), make_launch(config), {}, {});
}

Arrays Lab::emulate(const LaunchConfig& config, Output output, sim::Vectors vectors) {
  const auto resolved = make_launch(config);
  Build build = *resources.compiler().build(*resolved, output);
  build.code = std::make_shared<const sim::ModuleCode>(build.module, vectors);
  const auto arrays = make_arrays(*resolved, {});
  LoadedLaunch loaded = load_launch(*resolved, build, &arrays);
  sim::GridRunner(*loaded.launch, loaded.device, sim::BlockOrder::one_by_one)
      .run(resolved->grid.volume(), std::identity(), {});
  return {arrays.begin(), arrays.end()};
}

Outcome Lab::on_gpu(const LaunchConfig& config) {
  GpuRun gpu(resources.gpus(), resources.compiler(), resources.devices().usable.front());
  gpu.load(config, {});
  return gpu.run({}, {});
}

void GpuLab::SetUp() {
  if (resources.devices().usable.empty()) GTEST_SKIP() << resources.devices().problem;
}

std::vector<double> values_of(const Array& array) {
  std::vector<double> values(array.count());
  for (uint64_t i = 0; i < array.count(); ++i) values[i] = array.at(i);
  return values;
}

std::string_view bytes_of(const Array& array) {
  return {reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size()};
}

}  // namespace warpscope::test
