#pragma once

#include "analysis/check/divergence.h"
#include "sim/check/checker.h"

namespace warpscope {

/// The barriers that would remove a set of race conditions, and whether all threads would reach
/// them.
struct BarrierPlan {
  /// A list of statements in source order.
  using Places = std::vector<const Statement*>;

  /// Whether the barriers synchronize a warp, a block or the grid.
  sim::RaceScope scope = sim::RaceScope::block;
  /// The statements that need a barrier before them.
  Places before;
  /// The loops that need a barrier at the end of their body.
  Places loop_ends;
  /// The assignments that need a barrier between their read and their write, and another after the
  /// write.
  Places splits;
  /// A statement that would keep some threads from reaching one of the barriers. If there is one,
  /// the plan must not be followed.
  const Statement* obstacle = nullptr;
  bool is_complete = true;  ///< Whether a place was found for every race condition.

  size_t size() const { return before.size() + loop_ends.size() + splits.size(); }
  bool is_safe() const { return is_complete && obstacle == nullptr; }
};

/// Works out where barriers have to go in the source to remove race conditions.
class BarrierPlanner {
 public:
  /// Both arguments must outlive the planner.
  BarrierPlanner(const Statements& statements, const sim::SeenLines& seen)
      : statements_(statements),
        seen_(seen),
        in_block_(statements, false),
        in_grid_(statements, true) {}

  /// Plans the barriers for `races`. It prefers __syncthreads() to __syncwarp(), because that stays
  /// correct when the block grows.
  BarrierPlan plan_for(const std::vector<sim::Violation>& races) const;

 private:
  BarrierPlan plan_with(sim::RaceScope scope, std::vector<sim::Violation> races) const;
  const Statement* obstacle_before(const Statement& place, sim::RaceScope scope) const;

  const Statements& statements_;
  const sim::SeenLines& seen_;
  DivergenceAnalysis in_block_;
  DivergenceAnalysis in_grid_;
};

}  // namespace warpscope
