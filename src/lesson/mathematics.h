#pragma once

#include "lesson/prose.h"

namespace warpscope {

/// Parses a formula in a small subset of LaTeX into spans on one line. An unknown command is an
/// error.
std::vector<Span> parse_mathematics(std::string_view formula);

}  // namespace warpscope
