#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/program.h"

namespace warpscope::sim {

/// What a path waits for: nothing, the other lanes of a collective, or a barrier.
enum class Wait : uint8_t { nothing, lanes, barrier };

constexpr uint32_t polls_before_yielding = 256;

/// Lanes of a warp that stand at the same instruction, and move together.
struct Path {
  uint32_t pc = 0;
  LaneMask lanes = 0;
  uint32_t frame = 0;
  uint32_t rank = 0;
  /// A path that spins takes a new ticket, and so goes to the back of the queue.
  uint32_t ticket = 0;
  Wait wait = Wait::nothing;
  uint32_t awaited = 0;  ///< The mask of the awaited lanes, or the barrier's number.

  bool operator==(const Path&) const = default;
};

/// One call of a routine, by some lanes.
struct Frame {
  uint32_t routine = 0;
  LaneMask lanes = 0;  ///< The lanes that are still inside; none if the frame is free.
  uint32_t caller = 0;
  uint32_t call_pc = 0;
  uint32_t depth = 0;
  uint32_t first_row = 0;
  uint32_t first_predicate = 0;
  uint32_t first_local_byte = 0;

  bool operator==(const Frame&) const = default;
};

/// Local memory is interleaved in pieces of 16 bytes, the widest access, so that it can grow.
constexpr uint32_t local_index(uint32_t offset, uint32_t lane) {
  return offset / 16 * 16 * warp_size + lane * 16 + offset % 16;
}

/// The state of up to 32 threads that execute together. A branch on which its lanes disagree splits
/// a path in two, and paths join again when they reach the same instruction; see rank_instructions.
struct Warp {
  std::vector<Row> registers;
  std::vector<Row> specials;
  std::vector<LaneMask> predicates;
  std::vector<uint8_t> local;
  std::vector<Frame> frames;
  std::vector<Path> paths;  ///< The path that runs next comes first.
  /// What each lane brought to a shuffle or vote.
  std::array<uint64_t, warp_size> offered{};
  LaneMask live = 0;
  uint64_t executed = 0;
  uint64_t extra_cost = 0;  ///< What slow instructions have taken from the budget, beyond one each.
  uint64_t last_progress =
      0;  ///< The budget that the warp had used when it last reached new global memory.
  /// The least and the greatest offset that the warp has touched in each buffer. Several buffers
  /// share one entry.
  std::array<std::pair<uint32_t, uint32_t>, 8> reach{};
  uint32_t polls = 0;
  uint32_t tickets = 0;
  /// The warp has reached grid.sync() while the other blocks are not running.
  bool waits_for_grid = false;

  bool is_ready() const { return !paths.empty() && paths.front().wait == Wait::nothing; }

  void note_reach(uint32_t region, uint32_t least, uint32_t most) {
    auto& [first, last] = reach[region % reach.size()];
    if (least >= first && most <= last) return;
    first = std::min(first, least);
    last = std::max(last, most);
    last_progress = executed + extra_cost;
  }
  /// Moves `path` on from its instruction to `pc`.
  void move(const Program& program, Path& path, uint32_t pc);
  /// Joins paths that have met, drops empty ones, and puts the one to run first.
  void order_paths();
  /// Makes room for `frame`, and returns its index.
  uint32_t open_frame(const Program& program, const Frame& frame);
  /// The line in the user's file. Inside a header's function, it is the line of the call.
  int line_of(const Program& program, const Path& path) const;

  bool operator==(const Warp&) const = default;
};

}  // namespace warpscope::sim
