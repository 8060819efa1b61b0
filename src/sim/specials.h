#pragma once

#include <string_view>

#include "sim/device_launch.h"

namespace warpscope::sim {

/// Whether the emulator knows the read-only register `name`, such as "%tid.x".
bool is_special(std::string_view name);
Row special_row(std::string_view name, const DeviceLaunch& launch, Dim3 block_index, uint32_t warp);
/// Whether the register's value differs from block to block.
bool follows_block(std::string_view name);

}  // namespace warpscope::sim
