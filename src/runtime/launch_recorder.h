#pragma once

#include "runtime/pending_launch.h"

namespace warpscope::runtime {

/// Keeps each launch's data in the run's file, for as long as the budget lasts. An array is stored
/// again only when it has changed.
class LaunchRecorder {
 public:
  explicit LaunchRecorder(DeviceContext& context) : context_(context) {}

  /// `number` counts the program's launches from 0.
  void add(const PendingLaunch& launch, int number);

 private:
  struct Copy {
    uint64_t version = 0;
    size_t hash = 0;  ///< Shows changes that the host has made without a call.
    uint64_t content_at = 0;
    uint64_t written_at = 0;
  };

  bool has_copy(const RuntimeAllocation& allocation) const;
  bool fits(const Reachable& found, uint64_t room) const;
  void store(const RuntimeAllocation& allocation, StoredArray& array);

  DeviceContext& context_;
  std::map<const RuntimeAllocation*, Copy> copies_;
  uint64_t used_bytes_ = 0;
};

}  // namespace warpscope::runtime
