#include "analysis/check/barrier_plan.h"

#include <algorithm>

#include "base/text.h"

namespace warpscope {
namespace {

/// Returns the direct child of `outer` that is or contains `inner`.
const Statement* child_towards(const Statement& outer, const Statement* inner) {
  while (inner->parent != &outer) inner = inner->parent;
  return inner;
}

const Statement* loop_around(const Statement* statement) {
  while (statement != nullptr && statement->kind != Statement::Kind::loop)
    statement = statement->parent;
  return statement;
}

/// Guesses whether a branch is taken by whole warps only, as `if (threadIdx.x < 32)` is.
bool chooses_whole_warps(const Statement& branch) {
  return std::ranges::any_of(branch.head, [](const source::Token& token) {
    return token == "32" || lower_case(token.text).find("warp") != std::string::npos;
  });
}

/// Builds a plan one race condition at a time. The barriers that it has already added count like
/// those in the source.
class BarrierPlacer {
 public:
  BarrierPlacer(BarrierPlan& plan, std::set<const Statement*> barriers)
      : plan_(plan), barriers_(std::move(barriers)) {}

  void separate(const Statement* first, const Statement* second, bool is_within_one_execution) {
    const Statement* common = first;
    while (common != nullptr && !common->contains(*second)) common = common->parent;
    if (common == nullptr || common->kind == Statement::Kind::function) {
      plan_.is_complete = false;
    } else if (common == first || common == second || common->kind != Statement::Kind::block) {
      separate_within(*common, is_within_one_execution);
    } else {
      if (child_towards(*common, first)->tokens.data() >
          child_towards(*common, second)->tokens.data())
        std::swap(first, second);
      separate_in_block(*common, *first, *second);
    }
  }

 private:
  static bool lists(const BarrierPlan::Places& places, const Statement* place) {
    return std::ranges::count(places, place) > 0;
  }

  void separate_within(const Statement& statement, bool is_within_one_execution) {
    const Statement* const loop = loop_around(statement.parent);
    if (is_split(statement)) return;
    if (!is_within_one_execution && loop != nullptr &&
        !has_barrier_around(*loop, statement, statement, false)) {
      if (!has_barrier_around(*loop, statement, statement, true)) plan_.loop_ends.push_back(loop);
      return;
    }
    // Only for a plain assignment can the advice say in one sentence how to split it.
    if (statement.kind != Statement::Kind::simple || !source::has(statement.tokens, "=") ||
        source::has(statement.tokens, "{") || shares_its_line(statement))
      plan_.is_complete = false;
    plan_.splits.push_back(&statement);
  }

  void separate_in_block(const Statement& block, const Statement& first, const Statement& second) {
    const Statement* const loop = loop_around(&block);
    const bool lacks_loop_end = loop != nullptr && !has_barrier_around(*loop, first, second, false);
    // If the source seems to have both barriers already, then the racing threads did not pass one
    // of them.
    const bool trusts_source = lacks_loop_end;
    if (!has_barrier_between(block, first, second, trusts_source)) {
      const Statement* const place = child_towards(block, &second);
      plan_.before.push_back(place);
      plan_.is_complete = plan_.is_complete && place->starts_line;
    }
    if (lacks_loop_end && !has_barrier_around(*loop, first, second, true))
      plan_.loop_ends.push_back(loop);
  }

  static bool shares_its_line(const Statement& statement) {
    return std::ranges::any_of(statement.parent->children, [&](const Statement* other) {
      return other != &statement && other->first_line() == statement.last_line();
    });
  }

  bool is_split(const Statement& statement) const { return lists(plan_.splits, &statement); }

  /// Returns whether a statement of a block contains a barrier.
  bool holds_barrier(const Statement& statement, bool in_source, bool in_plan) const {
    return (in_source && barriers_.contains(&statement)) || (in_plan && is_split(statement));
  }

  /// Returns whether a barrier lies between `inner` and the end of `outer`, or, unless `is_after`
  /// is set, between the start of `outer` and `inner`.
  bool has_barrier_beside(const Statement& outer, const Statement& inner, bool is_after,
                          bool in_source, bool in_plan) const {
    if (in_plan && is_after && is_split(inner)) return true;
    for (const Statement* step = &inner; step != &outer; step = step->parent) {
      if (in_plan && is_after && lists(plan_.loop_ends, step->parent)) return true;
      if (step->parent->kind != Statement::Kind::block) continue;
      for (const Statement* const other : step->parent->children) {
        const bool is_on_the_way = is_after ? other->tokens.data() > step->tokens.data()
                                            : other->tokens.data() < step->tokens.data();
        if ((is_on_the_way && holds_barrier(*other, in_source, in_plan)) ||
            (in_plan && (is_on_the_way || (other == step && !is_after)) &&
             lists(plan_.before, other)))
          return true;
      }
    }
    return false;
  }

  /// Returns whether a barrier lies on the way from `second`, through the end of the loop, to
  /// `first` in the next iteration.
  bool has_barrier_around(const Statement& loop, const Statement& first, const Statement& second,
                          bool in_plan) const {
    return has_barrier_beside(loop, second, true, true, in_plan) ||
           has_barrier_beside(loop, first, false, true, in_plan);
  }

  bool has_barrier_between(const Statement& block, const Statement& first, const Statement& second,
                           bool in_source) const {
    const Statement* const from = child_towards(block, &first);
    const Statement* const to = child_towards(block, &second);
    for (auto next = std::ranges::find(block.children, from) + 1; *next != to; ++next) {
      if (holds_barrier(**next, in_source, true) || lists(plan_.before, *next)) return true;
    }
    return lists(plan_.before, to) || has_barrier_beside(*from, first, true, in_source, true) ||
           has_barrier_beside(*to, second, false, in_source, true);
  }

  BarrierPlan& plan_;
  /// The barriers, and the blocks, loops and calls that contain one.
  std::set<const Statement*> barriers_;
};

}  // namespace

BarrierPlan BarrierPlanner::plan_for(const std::vector<sim::Violation>& races) const {
  using enum sim::RaceScope;
  sim::RaceScope widest = warp;
  for (const sim::Violation& race : races) widest = std::max(widest, race.race.scope);
  BarrierPlan plan = plan_with(std::max(widest, block), races);
  if (plan.obstacle == nullptr || widest != warp) return plan;
  BarrierPlan for_warps = plan_with(warp, races);
  return for_warps.is_safe() ? for_warps : plan;
}

BarrierPlan BarrierPlanner::plan_with(sim::RaceScope scope,
                                      std::vector<sim::Violation> races) const {
  std::set<const Statement*> barriers;
  for (auto level = static_cast<size_t>(scope); level < seen_.barriers.size(); ++level) {
    for (const int line : seen_.barriers[level]) {
      for (const Statement* outer = statements_.at(line);
           outer != nullptr && outer->kind != Statement::Kind::branch; outer = outer->parent)
        barriers.insert(outer);
    }
  }
  // The closest pairs of lines come first, because a barrier between them also separates the pairs
  // around them.
  std::ranges::sort(races, {}, [](const sim::Violation& race) {
    const auto [first, second] = std::minmax(race.parties[0].mark.line, race.parties[1].mark.line);
    return std::tuple(!race.race.is_within_one_execution, first == second, second, -first);
  });
  BarrierPlan plan{.scope = scope};
  BarrierPlacer placer(plan, std::move(barriers));
  for (const sim::Violation& race : races) {
    const Statement* const first = statements_.at(race.parties[0].mark.line);
    const Statement* const second = statements_.at(race.parties[1].mark.line);
    if (first != nullptr && second != nullptr) {
      placer.separate(first, second, race.race.is_within_one_execution);
    } else {
      plan.is_complete = false;
    }
  }
  for (BarrierPlan::Places* const places : {&plan.before, &plan.splits, &plan.loop_ends}) {
    std::ranges::sort(*places, {}, &Statement::first_line);
    for (const Statement* place : *places) {
      if (places == &plan.loop_ends) {
        place = place->children.front();
        if (!place->children.empty()) place = place->children.back();
        if (place->parent->kind == Statement::Kind::branch) place = place->parent;
      }
      // The two accesses may be in the arms of one branch, or in its condition and its body.
      if (places == &plan.splits && !place->children.empty()) place = place->children.front();
      if (plan.obstacle == nullptr) plan.obstacle = obstacle_before(*place, scope);
      // A `continue` in the last statement would skip a barrier at the end of the loop.
      if (places == &plan.loop_ends && source::has(place->tokens, "continue"))
        plan.is_complete = false;
    }
  }
  return plan;
}

const Statement* BarrierPlanner::obstacle_before(const Statement& place,
                                                 sim::RaceScope scope) const {
  const DivergenceAnalysis& divergence = scope == sim::RaceScope::grid ? in_grid_ : in_block_;
  const auto takes_whole_warps = [&](const Statement* branch) {
    return branch->kind == Statement::Kind::branch && chooses_whole_warps(*branch) &&
           !seen_.divergent_branches.contains(branch->first_line());
  };
  for (const Statement* const obstacle : divergence.obstacles_before(place)) {
    const bool spares_warps =
        takes_whole_warps(obstacle) ||
        (obstacle->tokens.front() == "return" &&
         std::ranges::all_of(divergence.obstacles_before(*obstacle), takes_whole_warps));
    if (scope != sim::RaceScope::warp || !spares_warps) return obstacle;
  }
  return nullptr;
}

}  // namespace warpscope
