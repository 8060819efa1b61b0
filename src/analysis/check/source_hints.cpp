#include "analysis/check/source_hints.h"

#include <algorithm>

#include "base/text.h"
#include "syntax/tokens.h"

namespace warpscope {
namespace {

/// Returns whether a function of CUDA's math library builds an infinity or a NaN from constants.
bool may_return_non_finite(std::string_view name) {
  const auto is_listed = [](std::string_view stem) {
    return source::is_one_of(stem,
                             {"exp",   "exp2",   "exp10",  "expm1",  "log",  "log2",     "log10",
                              "log1p", "pow",    "sinh",   "cosh",   "asin", "acos",     "acosh",
                              "atanh", "tgamma", "lgamma", "erfinv", "fmod", "remainder"});
  };
  return is_listed(name) || (name.ends_with('f') && is_listed(name.substr(0, name.size() - 1)));
}

bool names_non_finite(const source::Token& token) {
  const std::string name = lower_case(token.text);
  return std::ranges::any_of(std::array{"inf", "nan", "huge_val"}, [&](std::string_view part) {
    return name.find(part) != std::string::npos;
  });
}

}  // namespace

sim::SourceHints hints_for(const Launch& launch, const Build& build) {
  sim::SourceHints hints{build.compiled.unset_variables};
  const std::vector<std::string_view> lines = split(launch.source(), '\n');
  std::set<int> used;
  const auto program = build.program();
  for (const sim::Op& op : program->ops) used.insert(op.line);
  for (const int line : used) {
    if (line < 1 || line > std::ssize(lines)) continue;
    const std::vector<source::Token> tokens = source::tokenize(lines[line - 1]);
    if (std::ranges::any_of(tokens, may_return_non_finite, &source::Token::text) &&
        std::ranges::none_of(tokens, names_non_finite))
      hints.math_lines.insert(line);
  }
  return hints;
}

}  // namespace warpscope
