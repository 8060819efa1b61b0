#pragma once

#include "arch/generation.h"
#include "arch/warp_access.h"

namespace warpscope::arch {

constexpr uint32_t bank_bytes = 4;

constexpr int bank_count(BankRule rule) { return rule == BankRule::sixteen ? 16 : 32; }

/// How shared memory serves one access by a warp. Each bank can deliver one row per wavefront, so
/// lanes that need different rows of the same bank are served in successive wavefronts. That is a
/// bank conflict.
struct BankSchedule {
  /// The wavefront that serves each lane, counted from 0. On compute capability 1.x, it is the
  /// wavefront that serves the lane's first word.
  std::array<uint8_t, warp_size> wavefront_of_lane{};
  LaneMask late_lanes = 0;  ///< The lanes that are delayed by a bank conflict.
  int wavefronts = 0;
  int needed = 0;  ///< The wavefronts that these lanes would need at this width without conflicts.

  int conflicts() const { return wavefronts - needed; }
};

BankSchedule schedule_banks(BankRule rule, const WarpAccess& access);

}  // namespace warpscope::arch
