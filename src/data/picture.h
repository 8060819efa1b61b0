#pragma once

#include "data/array.h"
#include "platform/files.h"

namespace warpscope {

/// Reads a greyscale picture as levels from 0 to 255.
Array read_grey_picture(const fs::path& path);

}  // namespace warpscope
