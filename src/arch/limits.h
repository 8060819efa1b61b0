#pragma once

#include "arch/finding.h"
#include "arch/profile.h"
#include "base/dim3.h"

namespace warpscope::arch {

/// Throws a "launch-limit" Fault that names the exceeded limit, if `gpu` cannot run this launch.
void check_launch(const GpuProfile& gpu, Dim3 grid, Dim3 block, uint64_t shared_bytes);

}  // namespace warpscope::arch
