#pragma once

#include "launch/compiler.h"
#include "sim/check/checker.h"

namespace warpscope {

sim::SourceHints hints_for(const Launch& launch, const Build& build);

}  // namespace warpscope
