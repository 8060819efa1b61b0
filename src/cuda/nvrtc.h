#pragma once

#include <memory>

#include "launch/toolchain.h"

namespace warpscope::cuda {

/// Makes the toolchain that compiles with NVRTC. Code that may take long is compiled in a child
/// process, because only ending its process stops NVRTC.
std::unique_ptr<Toolchain> make_toolchain();

/// Compiles in this process. Successful results are kept in the cache on disk, and are taken from
/// there unless the environment variable WARPSCOPE_RECOMPILE is set.
Compiled compile(const CompileRequest& request);
/// NVRTC's version, such as "13.0".
std::string compiler_version();

}  // namespace warpscope::cuda
