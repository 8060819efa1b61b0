#pragma once

#include <stop_token>
#include <vector>

#include "launch/compiler.h"

/// Chooses the blocks to check where a grid is too large to check whole.
namespace warpscope {

/// Which blocks take paths through the code that no block before them has taken. It comes from a
/// run of the optimised code that watches only the conditions, and so is much faster than a check.
struct PathSurvey {
  std::vector<uint64_t> unusual_blocks;  ///< those that decide a condition in a new way come first
  size_t new_decisions = 0;              ///< how many of them do
  uint64_t instructions = 0;
  bool is_complete = false;
};

/// Gives up if the grid needs more than `most_instructions`.
PathSurvey survey_paths(const Launch& launch, const Build& optimised, uint64_t most_instructions,
                        const std::stop_token& stop);

/// About `count` linear indices in ascending order: the grid's start, its end, some blocks in
/// between, and each of the `unusual` ones with its neighbours.
std::vector<uint64_t> sample_of_blocks(Dim3 grid, uint64_t count, bool blocks_communicate,
                                       std::span<const uint64_t> unusual);

}  // namespace warpscope
