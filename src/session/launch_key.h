#pragma once

#include "launch/launch.h"

namespace warpscope {

/// A launch as the key of a query. Two keys are equal if their launches have the same value,
/// whichever sources and settings they were made from. The hash is worked out once, so that
/// comparing keys costs next to nothing in a frame.
class LaunchKey {
 public:
  LaunchKey() = default;
  explicit LaunchKey(std::shared_ptr<const Launch> launch)
      : launch_(std::move(launch)), hash_(launch_->hash()) {}

  const std::shared_ptr<const Launch>& launch() const { return launch_; }

  bool operator==(const LaunchKey& other) const {
    return launch_ == other.launch_ ||
           (hash_ == other.hash_ && launch_ && other.launch_ && *launch_ == *other.launch_);
  }

 private:
  std::shared_ptr<const Launch> launch_;
  uint64_t hash_ = 0;
};

}  // namespace warpscope
