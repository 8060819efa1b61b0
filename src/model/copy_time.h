#pragma once

#include <algorithm>

#include "arch/profile.h"
#include "launch/measurements.h"

namespace warpscope {

/// The fixed cost of one call to copy memory. The constants in this file were measured on the host
/// of assets/recordings/h100.json.
constexpr double modelled_call_ms = 0.01;

/// Predicts the time of a copy between host and device. A GPU with an unknown link is assumed to
/// have PCIe 3.
inline double modelled_copy_ms(const arch::GpuProfile& gpu, HostMemory memory, uint64_t bytes) {
  constexpr double share_of_link = 0.72;
  constexpr double pageable_gb_per_s = 6.2;
  const double pinned = share_of_link * (gpu.link_gb_per_s > 0 ? gpu.link_gb_per_s : 15.75);
  // Pageable memory is copied to a pinned buffer first.
  const double ms_per_byte =
      1e-6 / (memory == HostMemory::pinned ? pinned : std::min(0.6 * pinned, pageable_gb_per_s));
  return modelled_call_ms + ms_per_byte * static_cast<double>(bytes);
}

}  // namespace warpscope
