#include "runtime/engine_load.h"

#include <algorithm>
#include <cmath>

namespace warpscope::runtime {

double EngineLoad::reserve(double ready_ms, double ms, double share) {
  // A small kernel finds room beside one that fills the GPU, and at most 128 run at once.
  constexpr double capacity = 1.05;
  share = std::clamp(share, capacity / 128, 1.0);
  double start = std::max(ready_ms, load_from_.begin()->first);
  for (auto step = std::prev(load_from_.upper_bound(start));
       step != load_from_.end() && step->first < start + ms; ++step) {
    // The last step's load is 0.
    if (step->second + share > capacity) start = std::next(step)->first;
  }
  const auto step_at = [&](double time) {
    return load_from_.try_emplace(time, std::prev(load_from_.upper_bound(time))->second).first;
  };
  const auto end = step_at(start + ms);
  const auto first = step_at(start);
  for (auto step = first; step != end; ++step) step->second += share;
  if (first != load_from_.begin() && std::abs(std::prev(first)->second - first->second) < 1e-9)
    load_from_.erase(first);
  return start;
}

void EngineLoad::forget_before(double ms) {
  const auto later = load_from_.upper_bound(ms);
  if (later != load_from_.begin()) load_from_.erase(load_from_.begin(), std::prev(later));
}

}  // namespace warpscope::runtime
