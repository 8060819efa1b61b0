#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace warpscope::sim {

/// The blocks of a cooperative launch take turns from one grid.sync() to the next. Each has a slot,
/// in which a part of the checker parks what it knows of that block while the others run.
template <class State>
class PerBlockState {
 public:
  /// Parks `current`, and replaces it with the state of `slot`, which is empty at first.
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
