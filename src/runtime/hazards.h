#pragma once

#include "runtime/allocations.h"
#include "runtime/journal.h"
#include "runtime/streams.h"

namespace warpscope::runtime {

/// What one piece of work has done to one allocation.
struct Footprint {
  enum class Deed : uint8_t { reads, writes, updates_atomically };

  LiveAllocation* allocation = nullptr;
  Deed deed = Deed::reads;
  std::shared_ptr<ByteSet> bytes;
  SourceLine in_kernel;
};

/// Who did it.
struct Doer {
  std::string name;  ///< of the kernel or the call
  SourceLine where;
  int launch = -1;
  Turn turn;
  SourceLine caller;               ///< of the function that `where` is in
  bool seems_synchronous = false;  ///< The call waits, but returns before its own work is done.

  /// The sentence that starts every message about a launch.
  Message launch_lead() const { return tr("In {}, launched on line {}.", name, where.line); }
};

/// Finds memory that is used with nothing to order it: by two streams, or by a stream and the host.
class Hazards {
 public:
  /// `journal` must outlive it. A system call fails on a guarded page even where its own bytes are
  /// not in use, so pages that are only partly in use are guarded only if `guards_partial_pages`.
  Hazards(Journal& journal, bool guards_partial_pages)
      : journal_(journal), guards_partial_pages_(guards_partial_pages) {}

  /// `before` is all that the work is sure to come after.
  void add(const Doer& doer, const Progress& before, std::vector<Footprint> footprints);
  void forget(const LiveAllocation& allocation);

  /// All later work comes after what the host has waited for.
  void forget_awaited(const Progress& host);
  void forget_all() { uses_.clear(); }

  /// Makes the pages fault that the host may not touch yet. Returns the cost of that, for a
  /// TrackingBudget.
  uint64_t guard_host_memory();
  void lift_guards();
  /// For such a fault. Afterwards the access can be repeated.
  void judge_host_access(const LiveAllocation& allocation, uint64_t offset, bool writes,
                         const SourceLine& where);

 private:
  struct Use {
    Doer doer;
    Footprint footprint;
  };
  struct Guard {
    uint8_t* start;
    uint64_t bytes;
  };

  void report_race(const Use& earlier, const Use& later, uint64_t byte);

  Journal& journal_;
  bool guards_partial_pages_;
  std::vector<Use> uses_;  ///< that the host has not waited for, oldest first
  std::vector<Guard> guards_;
  std::set<SourceLine>
      late_uploads_;  ///< The uploads from pageable memory that have been reported.
};

}  // namespace warpscope::runtime
