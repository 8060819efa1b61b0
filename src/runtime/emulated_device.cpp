#include "runtime/emulated_device.h"

#include <algorithm>

#include "base/lanes.h"
#include "runtime/status.h"

namespace warpscope::runtime {

uint64_t EmulatedDevice::memory_bytes() const {
  constexpr double usual_gb = 16;
  if (gpu.reported.memory_bytes > 0) return gpu.reported.memory_bytes;
  return static_cast<uint64_t>((gpu.memory_gb > 0 ? gpu.memory_gb : usual_gb) * (1 << 30));
}

size_t EmulatedDevice::default_limit(DeviceLimit limit) const {
  require(is_in_range(limit, DeviceLimit::persisting_l2_size));
  require(limit != DeviceLimit::nested_sync_depth || gpu.generation.capability < 90,
          Status::unsupported_limit);
  // An H100 has 32 bytes of printf buffer for each thread that it can hold.
  const size_t printf_bytes =
      std::max(32 * warp_size * gpu.generation.warps_per_sm * gpu.sms, 1 << 20);
  const auto persisting_bytes =
      static_cast<size_t>(gpu.generation.capability == 90 ? 192 * gpu.l2_kb : 0);
  return std::array<size_t, 7>{1024, printf_bytes, 8 << 20, 2, 2048, 64, persisting_bytes}.at(
      static_cast<size_t>(limit));
}

}  // namespace warpscope::runtime
