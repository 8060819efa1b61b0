#pragma once

#include <set>
#include <string>

namespace warpscope::page {

/// The part of a module's PTX that `symbols` need. A module has all the kernels and variables of
/// its file and of that file's headers, and a page may carry only those that it shows.
std::string ptx_needed_by(const std::string& ptx, const std::set<std::string>& symbols);

}  // namespace warpscope::page
