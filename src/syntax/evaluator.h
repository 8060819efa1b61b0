#pragma once

#include <optional>

#include "syntax/tokens.h"

namespace warpscope::source {

struct Value {
  double number = 0;
  bool is_integer = true;
};

/// Thrown for an expression that is invalid, or whose value only a compiler or a run could tell.
struct NotConstant : std::exception {};

/// Evaluates constant expressions with C's operators, literals and casts. A subclass says what
/// the names mean. The sizes in host code, the conditions of #if and the formulas of manifests
/// each have such a subclass.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  /// Throws NotConstant.
  Value value_of(Tokens expression);

 protected:
  /// Definitions may be circular, so each evaluation gets a limited number of steps.
  void reset_step_budget(size_t steps = 400) { steps_left_ = steps; }
  void take_step() {
    if (steps_left_ == 0) throw NotConstant();
    --steps_left_;
  }
  /// Removes a name from the front of `rest`, together with what belongs to the name, such as a
  /// call's arguments. Returns its value.
  virtual Value take_named(Tokens& rest) = 0;
  /// Is called after each binary operation, and may throw NotConstant to reject it.
  virtual void on_operation(std::string_view /*symbol*/, double /*right*/, double /*result*/) {}

 private:
  class Expression;

  size_t steps_left_ = 0;
};

/// Removes the pair of brackets at the front of `rest`, and returns the tokens between them.
Tokens take_brackets(Tokens& rest);

/// The size in bytes of a pointer, or of a type that is built into C++ or CUDA.
std::optional<int> size_of_type(Tokens type);

}  // namespace warpscope::source
