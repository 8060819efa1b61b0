#pragma once

#include <string>

#include "launch/launch.h"

/// Words for writing a launch as host code.
namespace warpscope {

/// "A, B, C", with `prefix` before each.
std::string argument_list(const Launch& launch, std::string_view prefix = {});
/// "16, 16, 1"
std::string sides_list(Dim3 extent);

}  // namespace warpscope
