#pragma once

#include "kernels/file_kernel.h"

/// What -D options do to a kernel and its launch.
namespace warpscope {

/// Returns `base` with `defines` in place of its own macros. Any part of a file's launch that was
/// worked out from a changed macro is worked out again: the block, the grid, the shared memory, the
/// template's instance and the arguments. The other parts stay, so that the launch solves the same
/// problem where possible.
LaunchConfig with_macros(Compiler& compiler, const LaunchConfig& base,
                         std::vector<std::string> defines, const std::stop_token& stop = {});

/// Fails unless a value for `name` could reach the kernel of `config`.
void check_macro_name(const LaunchConfig& config, const std::string& name);

/// A sentence for each -D option that has no effect on a built-in kernel.
std::vector<Message> notes_on_unused_macros(const LaunchConfig& config);

/// A sentence for each -D option that replaces a definition in a user's file, or has no effect.
/// The file's launch follows from `slots` and `choice`.
std::vector<Message> explain_macros(const ParsedKernel& kernel, const FileRequest& request,
                                    const LaunchConfig& settings,
                                    const std::vector<source::Slot>& slots,
                                    const source::GivenLaunchOptions& choice);

}  // namespace warpscope
