#pragma once

#include <string>

#include "launch/launch.h"

/// These functions help to write a launch as host code.
namespace warpscope {

/// Returns the parameters' names, as in "A, B, C", with `prefix` before each.
std::string argument_list(const Launch& launch, std::string_view prefix = {});
/// Returns a text such as "16, 16, 1".
std::string sides_list(Dim3 extent);

}  // namespace warpscope
