#pragma once

#include <string>

namespace warpscope {

/// Prepares PTX for the assembler of the compute capability `target`. PTX for a newer GPU will do,
/// unless it uses something that the older one lacks, so a newer `.target` is lowered. Returns the
/// architecture to assemble for, such as "sm_90a".
std::string retarget(std::string& ptx, int target);

}  // namespace warpscope
