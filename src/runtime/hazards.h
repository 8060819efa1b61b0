#pragma once

#include "runtime/allocations.h"
#include "runtime/run_log.h"
#include "runtime/vector_clock.h"

namespace warpscope::runtime {

enum class AccessKind : uint8_t { read, write, atomic };

/// The bytes of one allocation that one operation has accessed in one way.
struct AccessedBytes {
  RuntimeAllocation* allocation = nullptr;
  AccessKind kind = AccessKind::read;
  std::shared_ptr<ByteSet> bytes;
  SourceLine in_kernel;  ///< The line of a kernel's first such access.
};

/// The operation that has made an access, as a finding names it.
struct AccessOrigin {
  std::string name;  ///< The name of the kernel or of the call.
  SourceLine where;
  int launch = -1;  ///< The launch's number in the run's log, or -1.
  OperationId id;
  SourceLine caller;               ///< The line that called the function which `where` is in.
  bool seems_synchronous = false;  ///< The call waits, but returns before its own work is done.

  /// The sentence that starts every message about a launch.
  Message launch_lead() const { return tr("In {}, launched on line {}.", name, where.line); }
};

/// Finds memory that is used with nothing to order it: by two streams, or by a stream and the host.
class HazardTracker {
 public:
  /// `log` must outlive it. A system call fails on a guarded page even where its own bytes are
  /// not in use, so pages that are only partly in use are guarded only if `guards_partial_pages`.
  HazardTracker(RunLog& log, bool guards_partial_pages)
      : log_(log), guards_partial_pages_(guards_partial_pages) {}

  /// `before` is all that the work is sure to come after.
  void add(const AccessOrigin& origin, const VectorClock& before,
           std::vector<AccessedBytes> accesses);
  void forget(const RuntimeAllocation& allocation);

  /// All later work comes after what the host has waited for.
  void forget_awaited(const VectorClock& host);
  void forget_all() { uses_.clear(); }

  /// Makes the pages fault that the host may not touch yet. Returns the cost of that, for a
  /// TrackingBudget.
  uint64_t guard_host_memory();
  void lift_guards();
  /// For such a fault. Afterwards the access can be repeated.
  void check_host_access(const RuntimeAllocation& allocation, uint64_t offset, bool writes,
                         const SourceLine& where);

 private:
  struct Use {
    AccessOrigin origin;
    AccessedBytes access;
  };
  struct Guard {
    uint8_t* start;
    uint64_t bytes;
  };

  void report_race(const Use& earlier, const Use& later, uint64_t byte);

  RunLog& log_;
  bool guards_partial_pages_;
  std::vector<Use> uses_;  ///< that the host has not waited for, oldest first
  std::vector<Guard> guards_;
  std::set<SourceLine>
      late_uploads_;  ///< The uploads from pageable memory that have been reported.
};

}  // namespace warpscope::runtime
