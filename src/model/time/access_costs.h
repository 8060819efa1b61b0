#pragma once

#include <span>
#include <vector>

#include "arch/generation.h"
#include "arch/warp_access.h"

namespace warpscope::model {

/// The sectors of one cache line that a request touches.
struct LineTouch {
  uint64_t line : 60;  ///< The line's address divided by the size of a line.
  uint64_t sectors : 4;
};

/// Appends each cache line that `access` touches to `lines`, once, and returns how many it
/// appended.
uint32_t append_lines(const arch::WarpAccess& access, std::vector<LineTouch>& lines);

/// Returns how many packets a store sends to L2: one for each sector, and one more for each line if
/// the store does not fill its sectors completely.
uint32_t store_packets(const arch::WarpAccess& access, std::span<const LineTouch> lines);

/// How many lanes of one atomic instruction contend for the same place.
struct AtomicCollisions {
  int on_a_word = 0;  ///< The most lanes that have the same address.
  int on_a_bank = 0;
  /// The address of each sector, with the most lanes that access one of its words.
  std::vector<std::pair<uint64_t, int>> by_sector;
};
AtomicCollisions collisions_of(const arch::WarpAccess& access);

}  // namespace warpscope::model
