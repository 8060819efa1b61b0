#pragma once

#include "launch/launch.h"
#include "sim/counters.h"

/// Ratios for a whole launch that are estimated from the counters of its first block.
namespace warpscope {

/// The share of lanes that have no thread, are inactive, or lie outside the output array.
double idle_lane_share(const Launch& launch, const sim::Counters& first_block);
/// How often a value is used once it has been loaded from global memory.
double data_reuse(const Launch& launch, const sim::Counters& first_block);
/// The warp instructions that the launch executes for each 32 elements of its output.
double instructions_per_32_elements(const Launch& launch, const sim::Counters& first_block);

}  // namespace warpscope
