#pragma once

#include <stop_token>

#include "kernels/launch_config.h"

namespace warpscope {

/// Gives a user's kernel an expected result, against which its output is verified. `what` is a .npy
/// or .csv file, or "product" for the matrix product of the first two arrays besides the output.
LaunchConfig with_expectation(LaunchConfig config, const std::string& what,
                              const std::stop_token& stop = {});
/// Sets the expected result to `values`. If they do not fit the kernel's output, this changes
/// nothing and returns false.
bool expect_values(FileSource& kernel, const ArraySpec& values);

}  // namespace warpscope
