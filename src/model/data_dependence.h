#pragma once

#include "sim/program.h"

namespace warpscope {

/// Returns whether a value that the kernel loads from memory can decide a branch or an address. If
/// no value can, two launches with the same arguments take the same time, whatever their arrays
/// hold.
bool time_can_depend_on_data(const sim::Program& program);

}  // namespace warpscope
