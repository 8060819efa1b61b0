#pragma once

#include "data/array.h"
#include "platform/files.h"

namespace warpscope {

/// Reads NumPy's format, in row-major or column-major order and in either byte order. Error
/// messages call the file `name`.
Array parse_npy(std::string_view bytes, const std::string& name);
void write_npy(const fs::path& path, const Array& array);

}  // namespace warpscope
