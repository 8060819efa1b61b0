#include "kernels/source/conditions.h"

#include <algorithm>
#include <array>

#include "kernels/source/stand_ins.h"

namespace warpscope::source {

bool is_toolkit_macro(std::string_view name) {
  return std::ranges::any_of(
      std::array{"_", "CUDA", "CUB_", "CCCL", "NV_", "THRUST", "assert", "offsetof"},
      [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool Conditions::is_defined(std::string_view name) const {
  if (const auto known = macros_.find(name); known != macros_.end()) {
    if (known->second.state == State::unsure) throw NotConstant();
    return known->second.state == State::defined;
  }
  if (is_one_of(name, {"__CUDACC__", "__cplusplus", "__linux__"})) return true;
  if (is_one_of(name, {"_WIN32", "_WIN64", "_MSC_VER", "__APPLE__"})) return false;
  if (is_toolkit_macro(name) || is_stand_in_macro(name)) throw NotConstant();
  return false;
}

Value Conditions::take_named(Tokens& rest) {
  const std::string_view name = rest.front().text;
  rest = rest.subspan(1);
  if (name == "defined") {
    const bool has_brackets = text_at(rest, 0) == "(";
    const std::string_view asked = text_at(has_brackets ? take_brackets(rest) : rest, 0);
    if (asked.empty()) throw NotConstant();
    if (!has_brackets) rest = rest.subspan(1);
    return {is_defined(asked) ? 1.0 : 0.0};
  }
  if (!is_defined(name)) return {0};
  const auto known = macros_.find(name);
  if (known == macros_.end()) throw NotConstant();
  // The preprocessor pastes text, so without brackets the body may bind to its neighbours.
  const Tokens body = known->second.body;
  if (body.size() > 2 && closing(body, 0) + 1 != body.size()) throw NotConstant();
  return value_of(body);
}

std::optional<bool> Conditions::holds(Tokens directive, std::string_view next_defined) try {
  const std::string_view word = directive.front().text;
  const std::string_view name = text_at(directive, 1);
  reset_step_budget();
  if (word == "else") return true;
  if (word == "ifndef" && name == next_defined && !macros_.contains(name)) return true;
  if (word.ends_with("def")) return is_defined(name) != word.ends_with("ndef");
  return value_of(directive.subspan(1)).number != 0;
} catch (const NotConstant&) {
  return std::nullopt;
}

}  // namespace warpscope::source
