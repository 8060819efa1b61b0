#pragma once

#include "cuda/kernel.h"
#include "launch/gpu.h"

namespace warpscope::cuda {

/// Makes machine code of the same kernel that also logs when and where each block runs.
Compiled with_block_log(const Build& build);

/// Runs `logged`, the kernel with the logging code. `plain` is the kernel without that code, and
/// its runtime is `plain_ms`.
BlockLog log_blocks(Kernel& logged, Kernel& plain, double plain_ms, const KernelCall& launch,
                    int sm_count, const std::stop_token& stop);

constexpr double seconds_of_logging = 0.05;

}  // namespace warpscope::cuda
