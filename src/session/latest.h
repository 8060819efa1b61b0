#pragma once

#include <memory>

#include "launch/problem.h"

namespace warpscope {

/// The parts of the results. Only those that some view or text uses are worked out.
enum Needs : uint32_t {
  needs_nothing = 0,
  needs_analysis = 1 << 0,
  needs_inspection = 1 << 1,
  needs_outcome = 1 << 2,
  needs_speed = 1 << 3,
  needs_residency = 1 << 4,
  needs_schedule = 1 << 5,
  needs_transfer = 1 << 6,
  needs_sweep = 1 << 7,
  needs_ladder = 1 << 8,
  needs_roofline = 1 << 9,
  needs_recordings = 1 << 10,
  needs_check = 1 << 11,
  needs_cpu = 1 << 12,
  needs_prediction = 1 << 13,
  needs_flow = 1 << 14,
  needs_best_picture = 1 << 15,  ///< the flow or the fragments, where they may say more than tiles
  needs_tensor_step = 1 << 16,
};
using NeedSet = unsigned;

/// How far the scene has moved on since a value was worked out.
enum class Lag : uint8_t { same_launch, other_launch, other_kernel };

struct PartState {
  bool is_current = false;
  Problem problem;             ///< why the current scene has no value
  bool is_stopped = false;     ///< by the user, before it was complete
  Lag lag = Lag::same_launch;  ///< of a value that is not current

  bool is_awaited() const { return !is_current && problem.empty(); }
};

/// The latest result of a query.
template <class Value>
struct Latest : PartState {
  Latest() = default;
  /// A current one.
  explicit Latest(Value made)
      : PartState{.is_current = true}, value(std::make_shared<const Value>(std::move(made))) {}

  std::shared_ptr<const Value> value;  ///< may be for an earlier scene, or missing

  const Value* current() const { return is_current ? value.get() : nullptr; }
};

}  // namespace warpscope
