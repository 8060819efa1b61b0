#pragma once

#include "launch/launch.h"

namespace warpscope {

/// Fails unless `holds`. `part` is the name of what is wrong, as the code has it.
void require_of_launch(bool holds, std::string_view part);

/// Fails unless the parts of a launch fit together, as all code after the launch assumes. A launch
/// that warpscope has made always passes, so this is for one that was read from a file.
void check_consistency(const Launch& launch);

}  // namespace warpscope
