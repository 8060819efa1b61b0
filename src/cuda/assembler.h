#pragma once

#include "cuda/nvrtc.h"

namespace warpscope::cuda {

/// Assembles `ptx`, a changed form of the PTX of `original`, for the same GPU. No GPU is needed. A
/// driver could do this too, but it refuses PTX from a toolkit that is newer than itself.
Compiled reassemble(const Compiled& original, std::string ptx);

/// Makes machine code of a request whose source is PTX, for the compute capability `target`. Throws
/// CompileError for a mistake in the PTX.
Compiled assemble(const CompileRequest& request, int target);

}  // namespace warpscope::cuda
