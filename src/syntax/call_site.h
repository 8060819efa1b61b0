#pragma once

#include <string>
#include <vector>

/// Facts about a call in host code that only the source text has, and debug information lacks.
/// In each function, `text` is a whole source file, whose lines are counted from 1.
namespace warpscope {

/// A function call as the programmer wrote it.
struct WrittenCall {
  bool is_found = false;      ///< False if a macro or a library makes the call.
  bool is_discarded = false;  ///< The caller ignores the result.
  std::vector<std::string> arguments;

  std::string argument(size_t index) const {
    return index < arguments.size() ? arguments[index] : "";
  }
};

/// The call of `function` that lies on `line`, wholly or in part.
WrittenCall find_call(std::string_view text, int line, std::string_view function);

/// Returns "a" for "(void**)&a", and "m.rows[i]" for "&m.rows[i]".
std::string variable_in(std::string_view argument);
/// Returns "keys" for a line such as "vector<int> keys(n);" or "int* keys = make(n);".
std::string declared_on(std::string_view text, int line);
/// Whether `line` stores the result of a call in a variable.
bool assigns_on(std::string_view text, int line);
/// Whether "return variable;" follows within a few lines of `line`.
bool returns_after(std::string_view text, int line, const std::string& variable);
/// Returns "float" for "n * sizeof(float)", and an empty text for an expression without a sizeof.
std::string type_measured_in(std::string_view expression);

}  // namespace warpscope
