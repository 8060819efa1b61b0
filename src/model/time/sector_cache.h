#pragma once

#include <vector>

#include "model/time/access_costs.h"

namespace warpscope::model {

/// A set-associative, sectored cache with least-recently-used replacement. A cache line takes its
/// full space, but holds only the sectors that were requested.
class SectorCache {
 public:
  struct Lookup {
    uint32_t missed = 0;   ///< A mask of the sectors that were not in the cache.
    bool is_late = false;  ///< Whether a sector is missing, or is still in flight in this round.
  };

  explicit SectorCache(double bytes);

  /// Looks up a line's sectors and loads the missing ones. Requests with the same `round` are in
  /// flight at the same time.
  Lookup fetch(LineTouch touch, uint32_t round);

 private:
  struct Line {
    uint64_t line = UINT64_MAX;
    uint64_t used = 0;
    uint32_t round = 0;
    uint8_t present = 0;
    uint8_t arriving = 0;
  };
  static constexpr size_t ways = 16;

  std::vector<Line> lines_;
  uint64_t clock_ = 0;
};

}  // namespace warpscope::model
