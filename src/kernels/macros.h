#pragma once

#include "kernels/file_kernel.h"

/// What -D options do to a kernel and its launch.
namespace warpscope {

/// `base` with `defines` in the place of its own. Whatever part of a file's launch was worked out
/// from a macro that changes is worked out again: the block, the grid, the shared memory, the
/// template's instance and the arguments. The rest stays, so that the problem is the same if it can
/// be.
LaunchConfig with_macros(Compiler& compiler, const LaunchConfig& base,
                         std::vector<std::string> defines, const std::stop_token& stop = {});

/// Fails unless a value for `name` could reach the kernel of `config`.
void check_macro_name(const LaunchConfig& config, const std::string& name);

/// A sentence for each -D option of `config` that replaces a definition or has no effect.
std::vector<Message> notes_on_macros(const LaunchConfig& config);

/// Works out those sentences for a file whose launch follows from `slots` and `choice`.
std::vector<Message> explain_macros(const FileKernel& kernel, const UserKernel& wish,
                                    const LaunchConfig& settings,
                                    const std::vector<source::Slot>& slots,
                                    const source::LaunchChoice& choice);

}  // namespace warpscope
