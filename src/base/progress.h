#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace warpscope {

/// Receives the progress of some work: `done` out of `all` units, which `things` names, such as
/// "blocks". It may be called from any thread.
using ProgressListener = std::function<void(std::string_view things, uint64_t done, uint64_t all)>;

}  // namespace warpscope
