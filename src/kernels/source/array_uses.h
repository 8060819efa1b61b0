#pragma once

#include "syntax/tokens.h"

/// What the text of a kernel's `body` shows about the array `name`.
namespace warpscope::source {

/// Whether the kernel assigns to the array's elements, or passes them to an atomic function.
bool stores_to(Tokens body, std::string_view name);
bool only_stores_to(Tokens body, std::string_view name);
/// Whether the array's elements are the indices of stores, as in `out[name[i]] = x`.
bool scatters_by(Tokens body, std::string_view name);

}  // namespace warpscope::source
