#pragma once

#include <vector>

namespace warpscope::arch {

/// A simplified model of one warp scheduler, which illustrates latency hiding. Every warp
/// repeatedly issues instructions for `work` cycles, and then stalls for `latency` cycles on a
/// load. The scheduler always picks the warp that has been ready longest.
struct SchedulerModel {
  int warps = 1;
  int work = 1;
  int latency = 1;

  struct Turn {
    int warp;
    int start;
  };

  /// Returns the turns that start within the first `cycles` cycles.
  std::vector<Turn> turns(int cycles) const;
  /// Returns the fraction of cycles in which the scheduler issues an instruction, in the steady
  /// state.
  double busy_share() const;
  /// Returns the smallest number of warps that keeps the scheduler busy in every cycle.
  int warps_to_hide_latency() const;
};

}  // namespace warpscope::arch
