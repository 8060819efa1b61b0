#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "sim/block.h"

namespace warpscope::sim {

/// Blocks that are resident at the same time, and so may wait for each other. A group is the unit
/// of running, tracing and checking, and can be any set of a grid's blocks. In an ordinary launch,
/// each block is a group of its own. In a cooperative launch, the whole grid is one group.
///
/// A copy of a group is a checkpoint. The launch must outlive the group.
class BlockGroup {
 public:
  explicit BlockGroup(const DeviceLaunch& launch, std::span<const Dim3> indices = {});
  BlockGroup(const DeviceLaunch& launch, Dim3 index) : BlockGroup(launch, std::span(&index, 1)) {}

  /// Starts again as other blocks of the grid, and reuses the memory of the previous ones.
  void restart(std::span<const Dim3> indices);
  /// Runs all blocks to their end. They take turns, so a block can spin until another sets a flag.
  void run(GlobalMemory& global, const Outputs& outputs, const std::stop_token& stop);

  std::span<Block> blocks() { return blocks_; }
  std::span<const Block> blocks() const { return blocks_; }
  bool is_whole_grid() const { return blocks_.size() == launch_->grid.volume(); }

  bool operator==(const BlockGroup&) const = default;

 private:
  const DeviceLaunch* launch_;
  std::vector<Block> blocks_;
};

/// The indices of all blocks of `grid`, in linear order.
std::vector<Dim3> all_blocks_of(Dim3 grid);

}  // namespace warpscope::sim
