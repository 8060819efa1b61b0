#pragma once

#include <optional>

#include "platform/files.h"

/// NVIDIA's licence lets warpscope ship only a few of CUDA's headers, and not nvcc. `warpscope
/// setup` fetches the rest into the user's data folder. `data` is warpscope's own data folder.
namespace warpscope {

/// The version of CUDA that warpscope was built with, such as 13; 0 where it has no headers.
int cuda_major(const fs::path& data);

/// Where `warpscope setup` puts the toolkit.
fs::path fetched_toolkit_folder(const fs::path& data);
/// Returns that folder if the toolkit in it is complete.
std::optional<fs::path> fetched_toolkit(const fs::path& data);

/// The folder of CUDA's headers that kernels are compiled with: a complete one if there is any.
fs::path cuda_headers(const fs::path& data);

}  // namespace warpscope
