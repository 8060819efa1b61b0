#pragma once

#include "runtime/modules.h"

namespace warpscope::runtime {

/// A launch that is about to run.
struct PendingLaunch {
  LoadedKernel* kernel = nullptr;
  ProgramLaunch shape;
  std::vector<std::vector<uint8_t>> parameters;
  bool is_cooperative = false;
  uint64_t heap = 0;
  bool has_fault_reported = false;

  /// What its parameters point into, or just outside, freed or not.
  std::vector<RuntimeAllocation*> pointed_at(Allocations& allocations) const;
};

/// All that a launch can reach.
struct Reachable {
  std::vector<RuntimeAllocation*> arrays;
  std::vector<RuntimeAllocation*> variables;  ///< that no longer have their first values
  LaunchData data;                            ///< of those, in the program's own memory
};

/// Follows pointers through the data, but gives up once it has found more than `most_bytes`.
std::optional<Reachable> find_reachable(DeviceContext& context, const PendingLaunch& launch,
                                        uint64_t most_bytes = UINT64_MAX);

/// It lives on the program's memory, and so holds only until something runs.
Launch recorded_now(DeviceContext& context, const PendingLaunch& launch,
                    const Reachable& reachable);

}  // namespace warpscope::runtime
