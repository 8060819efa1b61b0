#pragma once

#include <map>
#include <optional>

#include "syntax/evaluator.h"

namespace warpscope::source {

/// Whether the compiler or one of CUDA's headers may define or test `name`.
bool is_toolkit_macro(std::string_view name);

/// Decides an #if from the macros that are defined at that point.
class Conditions : private Evaluator {
 public:
  /// `body` must outlive this object.
  void define(std::string_view name, Tokens body) { macros_[name] = {State::defined, body}; }
  void undefine(std::string_view name) { macros_[name] = {State::undefined}; }
  /// For a macro that is defined or undefined in a branch that may or may not be compiled.
  void mark_unsure(std::string_view name) { macros_[name] = {State::unsure}; }
  void forget_macros() { macros_.clear(); }

  /// `directive` starts with its keyword, such as "ifdef". Returns nothing if the answer depends on
  /// the compiler's own macros. `next_defined` is the macro that the next line defines, by which an
  /// include guard is recognised.
  std::optional<bool> holds(Tokens directive, std::string_view next_defined);

 private:
  enum class State : uint8_t { undefined, defined, unsure };
  struct Definition {
    State state;
    Tokens body;
  };

  bool is_defined(std::string_view name) const;
  Value take_named(Tokens& rest) override;

  std::map<std::string_view, Definition> macros_;
};

}  // namespace warpscope::source
