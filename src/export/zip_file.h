#pragma once

#include <string>
#include <utility>
#include <vector>

namespace warpscope {

/// The name and the content of each file in an archive.
using ZipEntries = std::vector<std::pair<std::string, std::string>>;

/// Returns the bytes of a ZIP archive.
std::string to_zip(const ZipEntries& entries);

}  // namespace warpscope
