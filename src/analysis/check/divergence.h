#pragma once

#include <set>

#include "syntax/statements.h"

namespace warpscope {

/// A static divergence analysis, which finds the statements that only some threads of a block or
/// grid may execute. It reads the source instead of observing one launch, because all threads reach
/// a barrier under `if (i < n)` for some sizes but not for others. If it is unsure, it treats a
/// condition as divergent.
class DivergenceAnalysis {
 public:
  /// `statements` must outlive the analysis. If `across_blocks` is set, conditions that depend on
  /// blockIdx also count as divergent.
  DivergenceAnalysis(const Statements& statements, bool across_blocks);

  /// Returns everything that may keep some threads from reaching `statement`, in source order. That
  /// is the divergent branches and loops around it, and statements such as `return` and `break`
  /// that only some threads execute.
  std::vector<const Statement*> obstacles_before(const Statement& statement) const;

 private:
  bool varies(source::Tokens expression, const Statement* function) const;
  bool is_divergent(const Statement& statement) const;
  /// Returns whether `statement` lies inside a divergent branch or loop of its own function.
  bool is_conditional(const Statement& statement) const;
  bool jumps_past(const Statement& jump, const Statement& statement) const;
  void follow_assignments(const Statement& statement);
  void follow_calls(const Statement& statement);

  const Statements& statements_;
  bool across_blocks_;
  /// The variables whose values differ between threads, each with its function. For a macro, the
  /// function is null.
  std::set<std::pair<const Statement*, std::string_view>> varying_;
  std::set<std::string_view> macros_;
  std::set<std::string_view> shared_;  ///< The shared variables, which have one value per block.
  /// Pairs of a function that has several callers and an obstacle that keeps some threads from one
  /// of its calls.
  std::set<std::pair<const Statement*, const Statement*>> conditional_calls_;
};

}  // namespace warpscope
