#include "ptx/module.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace warpscope::ptx {

std::string Instruction::name() const {
  std::string name = opcode;
  for (const std::string& modifier : modifiers) name.append(".").append(modifier);
  return name;
}

bool Instruction::has(std::string_view modifier) const {
  return std::ranges::find(modifiers, modifier) != modifiers.end();
}

std::vector<Type> Instruction::types() const {
  std::vector<Type> found;
  for (const std::string& modifier : modifiers) {
    if (const auto type = find_type(modifier)) found.push_back(*type);
  }
  return found;
}

Space Instruction::space() const {
  for (const std::string& modifier : modifiers) {
    if (const auto space = find_space(modifier)) return *space;
  }
  return Space::generic;
}

const Variable* Module::find_variable(std::string_view symbol) const {
  const auto found = std::ranges::find_if(variables, [&](const Variable& variable) {
    return variable.name == symbol &&
           (variable.space == Space::global || variable.space == Space::constant);
  });
  return found == variables.end() ? nullptr : &*found;
}

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : symbol;
}

std::string source_name(const std::string& symbol) {
  // Keep the last name outside brackets: no return type, scope or parameter list.
  std::string name;
  int angles = 0;
  int parentheses = 0;
  for (const char letter : demangled(symbol)) {
    if (angles == 0 && (letter == '(' || letter == ')')) {
      parentheses += letter == '(' ? 1 : -1;
    } else if (parentheses == 0) {
      angles += static_cast<int>(letter == '<') - static_cast<int>(letter == '>');
      name += letter;
      if (angles == 0 && (letter == ' ' || letter == ':')) name.clear();
    }
  }
  return name;
}

}  // namespace warpscope::ptx
