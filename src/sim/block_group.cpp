#include "sim/block_group.h"

#include "sim/observer.h"

namespace warpscope::sim {

BlockGroup::BlockGroup(const DeviceLaunch& launch, std::span<const Dim3> indices)
    : launch_(&launch) {
  for (const Dim3 index : indices) blocks_.emplace_back(launch, index);
}

void BlockGroup::restart(std::span<const Dim3> indices) {
  while (blocks_.size() > indices.size()) blocks_.pop_back();
  for (size_t i = 0; i < indices.size(); ++i) {
    if (i < blocks_.size()) {
      blocks_[i].restart(indices[i]);
    } else {
      blocks_.emplace_back(*launch_, indices[i]);
    }
  }
}

void BlockGroup::run(GlobalMemory& global, const Outputs& outputs, const std::stop_token& stop) {
  Observer* const observer = outputs.observer;
  if (observer != nullptr) {
    for (const Block& block : blocks_) observer->on_block_begin(block);
  }
  for (size_t running = blocks_.size(); running > 0;) {
    for (Block& block : blocks_) {
      if (block.has_finished()) continue;
      check_cancelled(stop);
      block.run_a_round(global, outputs);
      if (!block.has_finished()) continue;
      --running;
      if (observer != nullptr) observer->on_block_end(block);
    }
  }
}

std::vector<Dim3> all_blocks_of(Dim3 grid) {
  std::vector<Dim3> indices(grid.volume());
  for (uint64_t i = 0; i < indices.size(); ++i) indices[i] = grid.index_of(i);
  return indices;
}

}  // namespace warpscope::sim
