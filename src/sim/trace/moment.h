#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "sim/trace/block_trace.h"

namespace warpscope::sim {

/// One warp instruction that multiplied two data values.
struct Multiplication {
  Factors factors;
  LaneMask lanes;
  uint8_t warp;
};

/// A block at one position, with what led there since its phase began.
struct Moment {
  Tracer state;
  size_t phase = 0;
  /// The requests, oldest first. A very long phase has only its latest ones here.
  std::vector<TracedRequest> accesses;
  bool is_whole_phase = true;
  std::vector<Multiplication> multiplications;
  std::vector<float> sums_before;  ///< Each thread's sum before those multiplications.
};

Moment moment_at(const BlockTrace& trace, uint64_t position);

/// Finds the most wasteful request in one visit of `line`, on a channel that `is_wanted`. The visit
/// is the next one at or after `position`, or else the first. It is a visit of `warp`, if that warp
/// makes such requests.
std::optional<TracedRequest> access_on_line(const BlockTrace& trace, int line,
                                            bool (*is_wanted)(Channel), uint32_t warp,
                                            uint64_t position);

/// Instructions in a row that one warp ran on one line with the same lanes.
struct Stretch {
  int line = 0;
  LaneMask lanes = 0;
  uint64_t position = 0;
  uint32_t instructions = 0;
};

/// Up to `count` stretches of `warp` on either side of `position`, in order.
std::deque<Stretch> stretches_around(const BlockTrace& trace, uint32_t warp, uint64_t position,
                                     size_t count);

/// Where `warp` next runs `line` from `position` on, else for the first time. Of its next few
/// visits, one with some lanes masked off is preferred.
std::optional<uint64_t> visit_of_line(const BlockTrace& trace, int line, uint32_t warp,
                                      uint64_t position);

}  // namespace warpscope::sim
