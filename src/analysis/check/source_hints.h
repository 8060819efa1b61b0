#pragma once

#include "launch/compiler.h"
#include "sim/check/checker.h"

namespace warpscope {

sim::SourceHints hints_for(const RecordedLaunch& launch, const Build& build);

}  // namespace warpscope
