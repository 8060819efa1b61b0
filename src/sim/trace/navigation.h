#pragma once

#include <optional>
#include <set>

#include "sim/trace/block_trace.h"

namespace warpscope::sim {

/// How far one step of the debugger goes.
enum class Stride : uint8_t { instruction, line, barrier, phase };
enum class Direction : uint8_t { forward, backward };

/// A request to step forward or backward through a trace.
struct Move {
  Stride stride = Stride::phase;
  Direction direction = Direction::forward;
  /// The move ends when this warp has made one stride; the others keep their turns meanwhile.
  /// Without one, it goes as far as it can with no warp making more than one.
  std::optional<uint32_t> warp;
  uint64_t count = 1;  ///< The number of strides. Only forward moves take more than one.
};

/// Where `move` leads from `position`. It stops at the ends of the timeline.
uint64_t moved(const BlockTrace& trace, uint64_t position, const Move& move);

/// The nearest position, past `position` and up to `limit`, at which a warp (or the given one) has
/// just come to one of `lines`.
std::optional<uint64_t> next_breakpoint(const BlockTrace& trace, uint64_t position, uint64_t limit,
                                        const std::set<int>& lines, std::optional<uint32_t> warp);

}  // namespace warpscope::sim
