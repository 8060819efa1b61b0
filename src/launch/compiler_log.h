#pragma once

#include "launch/toolchain.h"

/// Reads the logs of NVRTC, nvcc and ptxas. `file` is the name that the tool was given.
namespace warpscope {

std::map<int, std::string> unset_variables_in(std::string_view log, const std::string& file);
std::map<std::string, int> registers_by_kernel(std::string_view log);
std::vector<Diagnostic> diagnostics_in(std::string_view log, const std::string& file_name);

}  // namespace warpscope
