#pragma once

#include <optional>

#include "launch/toolchain.h"

namespace warpscope::cuda {

/// Returns the path and a digest of every header on disk that NVRTC might read for `request`.
/// NVRTC cannot list them, so this follows each #include in every branch of every #if, and looks in
/// every folder. Returns nothing if the result depends on more than those headers and the request,
/// as with __TIME__ or a header whose name comes from a macro.
std::optional<std::vector<std::string>> headers_on_disk(const CompileRequest& request);

}  // namespace warpscope::cuda
