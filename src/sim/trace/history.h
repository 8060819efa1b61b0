#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "arch/location.h"
#include "sim/trace/block_trace.h"

namespace warpscope::sim {

using arch::Location;

/// One thread's read or write of a location.
struct ThreadAccess {
  uint32_t thread = 0;
  int line = 0;
  uint64_t position = 0;  ///< The position just after the access.
};

/// One value's life in a location: who wrote it, and who read it before it was replaced.
struct ValueLifetime {
  std::optional<ThreadAccess> write;
  std::vector<ThreadAccess> reads;  ///< Each thread's first read.
};

/// The lifetime of the value that `location` holds at `position`, or of its first value if it holds
/// none yet.
ValueLifetime history_of(const BlockTrace& trace, Location location, uint64_t position,
                         const std::stop_token& stop);

/// Runs `block` to its end, and says whether it writes `location`.
bool writes(Tracer block, Location location, const std::stop_token& stop);

}  // namespace warpscope::sim
