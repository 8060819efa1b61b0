#pragma once

#include "kernels/launch_config.h"

/// Changes to a kernel's text. They leave its arguments and its file on disk as they are.
namespace warpscope {

/// Replaces the text of the kernel. Fails for a saved launch, whose code is compiled already.
void set_text(LaunchConfig& config, std::string text);

enum class Barrier : uint8_t { none, present, taken_out };
/// Whether `line` of `source` calls __syncthreads().
Barrier barrier_on(std::string_view source, int line);
/// Comments the call out, or puts it back. Every line keeps its number.
std::string with_barrier_toggled(std::string_view source, int line);

/// The numbers, from 1, of the lines that `source` has and `before` lacks. Comments do not count.
std::set<int> lines_added(std::string_view before, std::string_view source);

}  // namespace warpscope
