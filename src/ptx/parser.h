#pragma once

#include <functional>
#include <string_view>

#include "ptx/module.h"

namespace warpscope::ptx {

/// `main_file` is the name under which the source was compiled; instructions get its lines. If it
/// is empty, each kernel has the lines of its own file, and other functions have none.
/// If it names a .ptx file, the source is this text itself, and each instruction gets its own line.
Module parse(std::string_view ptx, std::string_view main_file);
bool is_ptx_file(std::string_view file);

/// For a library's kernels, into which the user's functors and lambdas are inlined. Each function
/// gets the lines and the name of the first file in it that `is_users_file` accepts. The library's
/// own instructions have line 0, unless the user's code has called them.
Module parse_with_users_lines(std::string_view ptx,
                              const std::function<bool(const std::string&)>& is_users_file);

}  // namespace warpscope::ptx
