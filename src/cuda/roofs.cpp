#include "cuda/roofs.h"

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>

#include "cuda/buffer.h"
#include "cuda/kernel.h"

namespace warpscope::cuda {

RooflinePeaks measure_roofs(const Gpu& device, Compiler& compiler, const DeviceCode& probes,
                            const std::stop_token& stop) {
  constexpr uint32_t threads = 256;
  constexpr int rounds = 4096;
  const auto milliseconds_of = [&](const char* entry, const KernelCall& launch) {
    const auto build = compiler.build_kernel(probes, entry, device.profile.generation.capability,
                                             Output::machine_code, stop);
    return Kernel(device, build->compiled, entry).measure(launch, {0.1}, stop).median_ms;
  };

  use_device(device);
  // If there is room, the arrays are far larger than any L2 cache.
  const uint64_t bytes = std::min<uint64_t>(std::bit_floor(free_memory() / 4), 1 << 30);
  const DeviceBuffer from(bytes);
  const DeviceBuffer to(bytes);
  const auto blocks = static_cast<uint32_t>(
      std::min<uint64_t>(64 * device.profile.sms, bytes / sizeof(float) / threads));
  const double computing =
      milliseconds_of("only_compute", {{blocks},
                                       {threads},
                                       0,
                                       {bytes_of_value(to.address()), bytes_of_value(0.5F),
                                        bytes_of_value(1.0F), bytes_of_value(rounds)}});
  const double copying = milliseconds_of(
      "only_copy", {{static_cast<uint32_t>(bytes / 16 / threads)},
                    {threads},
                    0,
                    {bytes_of_value(to.address()), bytes_of_value(from.address())}});
  return {2.0 * 8 * rounds * threads * blocks / computing / 1e6,
          2.0 * static_cast<double>(bytes) / copying / 1e6};
}

}  // namespace warpscope::cuda
