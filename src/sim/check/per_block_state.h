#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace warpscope::sim {

/// The checker runs the blocks of a group in turn, and each of its parts keeps the state of the
/// running block in plain members, which is fast. This class saves that state for the other blocks.
/// A block's *slot* is its position in the group.
template <class State>
class PerBlockState {
 public:
  /// Saves `current`, and replaces it with the state of `slot`, which is empty at first.
  void switch_to(size_t slot, State& current) {
    if (slot == slot_) return;
    saved_.resize(std::max({saved_.size(), slot_ + 1, slot + 1}));
    std::swap(current, saved_[slot_]);
    std::swap(current, saved_[slot]);
    slot_ = slot;
  }

 private:
  std::vector<State> saved_;
  size_t slot_ = 0;
};

}  // namespace warpscope::sim
