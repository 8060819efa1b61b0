#pragma once

#include "launch/launch.h"

/// A launch as bytes: the content of a .launch file, and what the GPU's child process is sent. See
/// docs/file-formats.md.
namespace warpscope {

constexpr uint64_t largest_launch_file_bytes = 1 << 30;

bool is_launch_file(const fs::path& file);

/// The launch's code must be a PtxCode.
std::string launch_bytes(const Launch& launch);

/// Checks every index and size, since the bytes may come from anyone. The launch is never trusted,
/// and it refers to no local file. `name` stands for the bytes in errors. A launch that was saved
/// without a GPU has one with no name.
Launch parse_launch(std::string_view bytes, const std::string& name);

Launch read_launch(const fs::path& file);
/// Replaces the file atomically.
void write_launch(const fs::path& file, const Launch& launch);

}  // namespace warpscope
