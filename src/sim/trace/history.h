#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "arch/location.h"
#include "sim/trace/block_trace.h"

namespace warpscope::sim {

using arch::Location;

struct ThreadAccess {
  uint32_t thread = 0;
  int line = 0;
  uint64_t position = 0;  ///< just after it
};

/// One value's life in a location: who wrote it, and who read it before it was replaced.
struct ValueLifetime {
  std::optional<ThreadAccess> write;
  std::vector<ThreadAccess> reads;  ///< each thread's first
};

/// The life of the value that `location` holds at `position`; if it holds none yet, of its first.
ValueLifetime history_of(const BlockTrace& trace, Location location, uint64_t position,
                         const std::stop_token& stop);

/// Runs `block` to its end, and says whether it writes `location`.
bool writes(Tracer block, Location location, const std::stop_token& stop);

}  // namespace warpscope::sim
