#pragma once

#include <map>
#include <optional>

#include "kernels/source/arithmetic.h"

namespace warpscope::source {

/// Whether the compiler or one of CUDA's headers may define or test `name`.
bool is_toolkit_macro(std::string_view name);

/// Decides an #if from the macros that are defined at that point.
class Conditions : private Names {
 public:
  /// `body` must outlive this.
  void define(std::string_view name, Tokens body) { macros_[name] = {State::defined, body}; }
  void undefine(std::string_view name) { macros_[name] = {State::undefined}; }
  /// For one that is defined or undefined in a branch that may or may not be compiled.
  void doubt(std::string_view name) { macros_[name] = {State::unsure}; }
  void forget_macros() { macros_.clear(); }

  /// `directive` starts with its word, such as "ifdef". Nothing where it is up to the compiler's
  /// own macros. `next_defined` is the macro that the next line defines, as an include guard does.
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
