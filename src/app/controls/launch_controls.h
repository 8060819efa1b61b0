#pragma once

#include "app/controls/controls.h"
#include "app/controls/frontend.h"

/// The controls that change the launch. Without a compiler, they offer only precompiled launches.
namespace warpscope {

void describe_kernel(Controls& bar, Frontend& frontend);
void describe_block(Controls& bar, Frontend& frontend);
void describe_sizes(Controls& bar, AppState& app);
void describe_backend(Controls& bar, AppState& app);
void describe_gpu(Controls& bar, Frontend& frontend);
void describe_macros(Controls& bar, Frontend& frontend);

// These are for keys. `sign` is 1 for the next value and -1 for the previous one.
void step_kernel(Frontend& frontend, int sign);
void step_block_side(Frontend& frontend, uint32_t Dim3::* side, int sign);

}  // namespace warpscope
