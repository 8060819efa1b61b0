#pragma once

#include <cstdint>
#include <string>

namespace warpscope::ptx {

/// What an instrumented kernel writes for each block. The times are %globaltimer's nanoseconds.
struct BlockLogEntry {
  uint64_t start;
  uint64_t end;  ///< Must be 0 before the launch.
  uint64_t sm;
};

/// The module variable that must point at an entry for each block.
constexpr const char* block_log_symbol = "warpscope_block_log";

/// Returns `ptx` with logging added at the start of `kernel` and wherever a thread can end. The
/// text must be laid out as NVRTC does it.
std::string with_block_log(std::string_view ptx, const std::string& kernel);

}  // namespace warpscope::ptx
