#pragma once

#include "analysis/check/divergence.h"
#include "sim/check/checker.h"

namespace warpscope {

/// The barriers that would order some race conditions, and whether all threads would reach them.
struct BarrierPlan {
  /// Statements, in the order of the source.
  using Places = std::vector<const Statement*>;

  sim::RaceScope scope = sim::RaceScope::block;  ///< which barrier
  Places before;
  Places loop_ends;
  Places splits;  ///< each needs a barrier between its reading and its writing, and one after it
  /// What would keep some threads from one of the places. The plan must not be followed then.
  const Statement* obstacle = nullptr;
  bool is_complete = true;  ///< it has found a place for each race condition

  size_t size() const { return before.size() + loop_ends.size() + splits.size(); }
  bool is_safe() const { return is_complete && obstacle == nullptr; }
};

class BarrierPlanner {
 public:
  /// Both must outlive it.
  BarrierPlanner(const Statements& statements, const sim::SeenLines& seen)
      : statements_(statements),
        seen_(seen),
        in_block_(statements, false),
        in_grid_(statements, true) {}

  /// Prefers __syncthreads() to __syncwarp(), since it stays right when the block grows.
  BarrierPlan plan_for(const std::vector<sim::Mistake>& races) const;

 private:
  BarrierPlan plan_with(sim::RaceScope scope, std::vector<sim::Mistake> races) const;
  const Statement* obstacle_before(const Statement& place, sim::RaceScope scope) const;

  const Statements& statements_;
  const sim::SeenLines& seen_;
  Divergence in_block_;
  Divergence in_grid_;
};

}  // namespace warpscope
