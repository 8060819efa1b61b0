#pragma once

#include <array>
#include <map>

#include "runtime/hazards.h"
#include "sim/observer.h"

namespace warpscope::runtime {

/// A place in memory that a kernel reads over and over while it waits for the value to change.
struct PolledFlag {
  const RuntimeAllocation* allocation = nullptr;
  uint64_t offset = 0;
  uint32_t bytes = 0;
  uint64_t value = 0;
  int line = 0;
  AccessOrigin launch;

  uint64_t value_now() const;
};

/// Finds the flags that one launch polls. All of its blocks must run on one thread.
class PollObserver : public sim::Observer {
 public:
  /// With `has_other_streams`, a later call could also change a flag in device memory.
  PollObserver(Allocations& allocations, const AccessOrigin& launch, bool has_other_streams)
      : allocations_(allocations), launch_(launch), has_other_streams_(has_other_streams) {}

  void on_memory_access(const sim::Context& context, const sim::Op& op,
                        const sim::MemoryAccess& access) override;

  std::map<uint64_t, PolledFlag> flags;  ///< By address.

 private:
  struct Poll {
    std::tuple<uint64_t, uint32_t, uint32_t, Dim3, uint64_t> identity;
    uint64_t value = 0;
    uint64_t repeats = 0;
  };

  Allocations& allocations_;
  const AccessOrigin& launch_;
  bool has_other_streams_;
  std::array<Poll, 64> latest_{};  ///< By a hash of the warp and the instruction.
};

/// The emulator runs a kernel to its end at its launch, so the kernel cannot see what the host or a
/// later call does while it would still be running on a GPU. This class keeps the flags that
/// kernels have polled in vain, and refuses to go on if the program then changes one of them.
class PolledFlags {
 public:
  void add(const PollObserver& observer);
  /// Call this after each stretch of host code and each piece of work. `ordered_before` is what
  /// that code or work came after. It throws Error.
  void refuse_if_changed(const VectorClock& host, const VectorClock& ordered_before);

 private:
  std::vector<PolledFlag> flags_;
};

}  // namespace warpscope::runtime
