#pragma once

#include <stop_token>
#include <vector>

#include "launch/compiler.h"

/// These functions choose the blocks to check when a grid is too large to check completely.
namespace warpscope {

/// The blocks that take a path through the code that no earlier block has taken. They are found by
/// a run of the optimized build that observes only the conditions, which is much faster than a
/// check.
struct PathSearch {
  /// The blocks in which a condition has a new outcome come first. The others only combine known
  /// outcomes in a new way.
  std::vector<uint64_t> unusual_blocks;
  size_t new_decisions = 0;  ///< The number of blocks of the first kind.
  uint64_t instructions = 0;
  bool is_complete = false;
};

/// Runs the grid to find its unusual blocks. It gives up if the grid needs more than
/// `most_instructions`.
PathSearch search_paths(const Launch& launch, const Build& optimised, uint64_t most_instructions,
                        const std::stop_token& stop);

/// Returns about `count` linear block indices in ascending order: the start of the grid, its end,
/// some blocks in between, and each of the `unusual` blocks with its neighbours.
std::vector<uint64_t> sample_of_blocks(Dim3 grid, uint64_t count, bool blocks_communicate,
                                       std::span<const uint64_t> unusual);

}  // namespace warpscope
