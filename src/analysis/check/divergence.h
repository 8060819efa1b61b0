#pragma once

#include <set>

#include "syntax/statements.h"

namespace warpscope {

/// Tells from the source which statements may be executed by only some threads of a block or grid.
/// It does not rely on one launch, because a barrier under `if (i < n)` is reached by all threads
/// for some sizes and not for others. Where it is unsure, it takes a condition to be divergent.
class Divergence {
 public:
  /// `statements` must outlive it. With `across_blocks`, what depends on blockIdx diverges too.
  Divergence(const Statements& statements, bool across_blocks);

  /// All that may keep threads from `statement`, the outermost first: branches and loops around it,
  /// and statements such as `return` and `break` that only some threads execute.
  std::vector<const Statement*> obstacles_before(const Statement& statement) const;

 private:
  bool varies(source::Tokens expression, const Statement* function) const;
  bool is_divergent(const Statement& statement) const;
  /// Whether a divergent statement of its function lies around it.
  bool is_conditional(const Statement& statement) const;
  bool jumps_past(const Statement& jump, const Statement& statement) const;
  void follow_assignments(const Statement& statement);
  void follow_calls(const Statement& statement);

  const Statements& statements_;
  bool across_blocks_;
  /// The variables that differ between threads, by their function. Macros have none.
  std::set<std::pair<const Statement*, std::string_view>> varying_;
  std::set<std::string_view> macros_;
  std::set<std::string_view> shared_;  ///< all threads of a block see the same value
  /// For functions with several callers: one call that only some threads make.
  std::set<std::pair<const Statement*, const Statement*>> conditional_calls_;
};

}  // namespace warpscope
