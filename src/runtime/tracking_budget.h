#pragma once

#include <cstdint>

namespace warpscope::runtime {

/// How much the runtime may still spend on tracking which bytes each launch and copy uses. That is
/// how it finds unset global memory, races between streams and missing waits. The unit is the time
/// of one emulated instruction, and not real time, so that every run checks the same things.
class TrackingBudget {
 public:
  /// --check has no limit. The other runs get about a quarter of a second.
  explicit TrackingBudget(bool is_unlimited) : is_unlimited_(is_unlimited) {}

  bool has_room_for(double cost) const {
    return is_unlimited_ || cost < static_cast<double>(left_);
  }
  bool is_used_up() const { return !has_room_for(0); }
  /// Returns whether the budget has covered the cost. If it has not, it is used up.
  bool spend(uint64_t cost) {
    const bool is_covered = has_room_for(static_cast<double>(cost));
    left_ = cost < left_ ? left_ - cost : 0;
    return is_covered;
  }

 private:
  bool is_unlimited_;
  uint64_t left_ = 30'000'000;
};

}  // namespace warpscope::runtime
