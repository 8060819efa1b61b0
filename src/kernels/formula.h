#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace warpscope {

using Names = std::map<std::string, int64_t, std::less<>>;

/// Evaluates a manifest's formula: integer arithmetic with + - * / %, parentheses and `names`. One
/// == or <= may compare two such expressions, and gives 1 or 0.
int64_t evaluate(std::string_view formula, const Names& names);

}  // namespace warpscope
