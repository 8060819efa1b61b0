#pragma once

#include "runtime/pending_launch.h"
#include "sim/counters.h"

namespace warpscope::runtime {

struct ActiveOperation;

/// What the emulator has counted while it ran a whole launch.
struct LaunchStatistics {
  sim::Counters counters;      ///< Sectors and bank conflicts are only counted on request.
  uint64_t longest_warp = 0;   ///< In instructions.
  uint64_t longest_block = 0;  ///< In instructions, over all of its warps.
  Dim3 longest_block_index = first_index;
  std::vector<const RuntimeAllocation*> inputs;
  bool overwrites_inputs = false;
};

/// Runs a launch on the program's memory. It reports the launch's faults, gives `work` the bytes
/// that the launch has used, as far as the runtime still tracks them, and sets the launch's
/// outputs. `grid_barrier` is 0 unless the launch is cooperative.
LaunchStatistics emulate(DeviceContext& context, PendingLaunch& pending, ActiveOperation& work,
                         uint64_t grid_barrier, bool counts_traffic);

}  // namespace warpscope::runtime
