#pragma once

#include <map>

#include "runtime/allocations.h"
#include "runtime/host_code.h"
#include "runtime/run_log.h"

namespace warpscope::runtime {

/// Finds a line that allocates again and again while nothing frees the memory. Arrays that a
/// program allocates once and leaves to its exit are not reported, because they do not grow.
class Leaks {
 public:
  void on_allocation(const RuntimeAllocation& allocation, const CallSite& site, const char* call) {
    unfreed_[&allocation] = {&site, call, kernels_};
  }
  void on_free(const RuntimeAllocation& allocation) { unfreed_.erase(&allocation); }
  void on_kernel() { ++kernels_; }
  /// `had_chance_to_free` is false after a reset or an early exit, which skip the program's frees.
  void report(RunLog& log, bool had_chance_to_free);

 private:
  struct Unfreed {
    const CallSite* site = nullptr;
    const char* call = "";
    uint64_t kernels_before = 0;
  };

  std::map<const RuntimeAllocation*, Unfreed> unfreed_;
  uint64_t kernels_ = 0;
};

}  // namespace warpscope::runtime
