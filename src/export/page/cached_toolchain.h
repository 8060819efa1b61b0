#pragma once

#include <memory>

#include "export/page/private_paths.h"
#include "launch/toolchain.h"

namespace warpscope::page {

/// Keeps the code of built-in kernels on disk, because a site has thousands of launches. It may not
/// outlive its arguments.
std::unique_ptr<Toolchain> cached_toolchain(Toolchain& real, const PrivatePaths& paths);

}  // namespace warpscope::page
