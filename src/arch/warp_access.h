#pragma once

#include <array>

#include "base/lanes.h"

namespace warpscope::arch {

/// One execution of a memory instruction by one warp. Each address is a multiple of `width`.
struct WarpAccess {
  std::array<uint64_t, warp_size> address{};
  LaneMask lanes = 0;
  uint32_t width = 4;  ///< Bytes per lane, which is a power of two up to 32.
  bool store = false;

  bool operator==(const WarpAccess&) const = default;
};

/// Splits the warp into groups such as half-warps or quarter-warps, and calls `visit` with the
/// active lanes of each group that has any.
template <class Visit>
void for_each_group(LaneMask active, int lanes_per_group, Visit visit) {
  for (int first = 0; first < warp_size; first += lanes_per_group) {
    const LaneMask group = active & (first_lanes(lanes_per_group) << first);
    if (group != 0) visit(group);
  }
}

}  // namespace warpscope::arch
