#pragma once

#include "runtime/modules.h"

namespace warpscope::runtime {

/// A launch that has passed the limits and has its arguments' values. It is the operation that a
/// stream executes or captures.
struct PendingLaunch {
  LoadedKernel* kernel = nullptr;
  ProgramLaunch shape;
  std::vector<std::vector<uint8_t>> parameters;
  bool is_cooperative = false;
  uint64_t heap = 0;
  bool has_fault_reported = false;

  /// The allocations, freed or not, that its parameters point into or just outside of.
  std::vector<RuntimeAllocation*> pointed_at(Allocations& allocations) const;
};

/// All the memory that a launch can reach.
struct Reachable {
  std::vector<RuntimeAllocation*> arrays;
  /// Only those that no longer have their initial values.
  std::vector<RuntimeAllocation*> variables;
  LaunchData data;  ///< Their contents, which stay in the program's own memory.
};

/// Follows pointers through the data, but gives up once it has found more than `most_bytes`.
std::optional<Reachable> find_reachable(DeviceContext& context, const PendingLaunch& launch,
                                        uint64_t most_bytes = UINT64_MAX);

/// The Launch refers to the program's own memory, and so is valid only until the next operation
/// runs.
Launch recorded_now(DeviceContext& context, const PendingLaunch& launch,
                    const Reachable& reachable);

}  // namespace warpscope::runtime
