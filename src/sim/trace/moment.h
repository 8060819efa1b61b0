#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "sim/trace/block_trace.h"

namespace warpscope::sim {

struct Multiplication {
  Factors factors;
  LaneMask lanes;
  uint8_t warp;
};

/// A block at one position, with what led there since its phase began.
struct Moment {
  Tracer state;
  size_t phase = 0;
  /// Oldest first. Of a very long phase, only the end.
  std::vector<TracedRequest> accesses;
  bool is_whole_phase = true;
  std::vector<Multiplication> multiplications;
  std::vector<float> sums_before;  ///< of each thread, before those
};

Moment moment_at(const BlockTrace& trace, uint64_t position);

/// A request from `line` to global or to shared memory: of the next visit at or after `position`,
/// else the first visit, the one that wastes most. It is `warp`'s, if that warp makes any.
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
