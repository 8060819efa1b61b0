#pragma once

#include "launch/compiler.h"
#include "sim/check/checker.h"

namespace warpscope {

/// Collects what the source and the compiler's warnings tell sim::Checker beyond the PTX: the
/// variables that may be unset, and the lines that call a math function that can return an infinity
/// or a NaN.
sim::SourceHints hints_for(const Launch& launch, const Build& build);

}  // namespace warpscope
