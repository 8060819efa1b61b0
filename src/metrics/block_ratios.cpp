#include "metrics/block_ratios.h"

#include <algorithm>

namespace warpscope {
namespace {

double number(uint64_t count) { return static_cast<double>(count); }

/// The first block has a full share of the elements, unless it is the only block along a side.
double elements_of_first_block(const Launch& launch) {
  const auto& coverage = launch.coverage;
  return number(coverage ? std::min(coverage->block_rows(), coverage->rows) *
                               std::min(coverage->block_columns(), coverage->columns)
                         : launch.block.volume());
}

/// How full the average block is compared with the first. Blocks at the edges may be partly empty.
double average_filling(const Launch& launch) {
  if (!launch.coverage) return 1;
  const double capacity = number(launch.grid.volume()) * elements_of_first_block(launch);
  return std::min(number(launch.coverage->rows * launch.coverage->columns) / capacity, 1.0);
}

}  // namespace

double idle_lane_share(const Launch& launch, const sim::Counters& first_block) {
  const uint64_t lanes = std::max<uint64_t>(first_block.instructions * warp_size, 1);
  return 1 - average_filling(launch) * (number(first_block.active_lanes) / number(lanes));
}

double data_reuse(const Launch& launch, const sim::Counters& first_block) {
  const double value_bytes =
      launch.allocations.empty() ? 4 : bytes_of(launch.allocations.front().content.type);
  const double loaded = number(first_block[sim::Channel::global_load].bytes +
                               first_block[sim::Channel::texture].bytes) /
                        value_bytes;
  // A multiply-add is two FLOP and uses two values, so the FLOP count is also the count of uses.
  const double used =
      launch.work.flops > 0
          ? launch.work.flops / (number(launch.grid.volume()) * average_filling(launch))
          : number(first_block[sim::Channel::shared_load].bytes) / value_bytes;
  return loaded > 0 ? std::max(used / loaded, 1.0) : 1;
}

double instructions_per_32_elements(const Launch& launch, const sim::Counters& first_block) {
  return number(first_block.instructions) * warp_size /
         (elements_of_first_block(launch) * average_filling(launch));
}

}  // namespace warpscope
