#include "sweep/ladder.h"

#include <algorithm>
#include <utility>

namespace warpscope {
namespace {

using Kernel = std::shared_ptr<const Manifest>;

std::vector<Kernel> rungs_of(KernelLibrary& kernels) {
  std::vector<Kernel> rungs;
  for (const std::string& name : kernels.names()) {
    if (const Kernel kernel = kernels.find(name); !kernel->idea.empty()) rungs.push_back(kernel);
  }
  const size_t count = rungs.size();
  std::ranges::stable_sort(rungs, {}, [&](Kernel rung) {
    const int group = uses_tensor_cores(*rung) ? 2 : rung->precision != "FP32" ? 1 : 0;
    size_t height = 0;
    for (; !rung->follows.empty() && height < count; ++height) rung = kernels.find(rung->follows);
    return std::pair(group, height);
  });
  return rungs;
}

}  // namespace

LaunchConfig cublas_launch(KernelLibrary& kernels, const std::string& name, Size size,
                           const arch::GpuProfile& gpu) {
  LaunchConfig launch = default_config(kernels.cublas(name), gpu);
  launch.set_size(size);
  return launch;
}

std::vector<LaunchConfig> ladder_launches(KernelLibrary& kernels, const LaunchConfig& like) {
  std::vector<LaunchConfig> launches;
  for (const Kernel& rung : rungs_of(kernels)) {
    LaunchConfig& launch = launches.emplace_back(default_config(rung, like.gpu));
    launch.set_size(like.sides() == rung->sides ? like.size() : rung->timed_size);
  }
  const auto apart = std::ranges::find_if(
      launches, [](const LaunchConfig& launch) { return launch.manifest()->precision != "FP32"; });
  const Size size = launches.front().size();
  launches.insert(apart, cublas_launch(kernels, "cublas", size, like.gpu));
  launches.push_back(cublas_launch(kernels, "cublas-half", size, like.gpu));
  return launches;
}

std::vector<LaunchConfig> roofline_launches(KernelLibrary& kernels, const LaunchConfig& current) {
  std::vector<LaunchConfig> launches{current};
  const Manifest* const kernel = current.manifest();
  if (kernel != nullptr && !kernel->is_linear() && kernel->rules.empty() && !current.grid) {
    for (const uint32_t side : {4U, 8U, 16U, 32U})
      launches.emplace_back(current).block = {side, side};
  }
  for (LaunchConfig& rung : ladder_launches(kernels, current)) {
    if (rung.manifest()->precision == "FP32" && !rung.manifest()->is_cublas &&
        rung.name() != current.name())
      launches.push_back(std::move(rung));
  }
  return launches;
}

}  // namespace warpscope
