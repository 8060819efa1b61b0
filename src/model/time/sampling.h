#pragma once

#include <deque>

#include "model/time/block_sample.h"

namespace warpscope::model {

/// The recorded blocks that represent the whole grid of a launch.
struct Samples {
  std::deque<BlockRecord> blocks;  ///< The first block is from the middle of the grid.
  /// Blocks from all over the grid, each of which represents an equal part of it. A block may
  /// appear several times.
  std::vector<const BlockRecord*> spread;
  /// Blocks that run on the same SM and therefore share its L1, for up to four consecutive waves.
  std::vector<std::vector<const BlockRecord*>> waves;
  /// The middle block's neighbour along each axis of the grid, or null if the grid has size 1
  /// there.
  std::array<const BlockRecord*, 3> neighbours{};

  const BlockRecord& middle() const { return blocks.front(); }
  /// Returns whether some block was too long to run to its end.
  bool is_extrapolated() const;
};

Samples sample_blocks(SampledLaunch& sampled, int blocks_per_sm, const std::stop_token& stop);

}  // namespace warpscope::model
