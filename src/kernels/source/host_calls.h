#pragma once

#include "base/message.h"
#include "kernels/source/kernels.h"

/// What a file's host code does around a launch, besides passing the arguments.
namespace warpscope::source {

/// The device variables among `used` that the host code sets.
std::vector<std::string> symbols_set_by_host(const Unit& unit,
                                             const std::set<std::string_view>& used);

/// A note that lists the file's other launches. It is empty if there are none.
Message other_launches_note(const Unit& unit, const Kernel& kernel);

/// The limit of dynamic shared memory that the host code requests for the kernel, in bytes. It is
/// infinite if the amount cannot be worked out.
std::optional<double> shared_memory_opt_in(const Unit& unit, const Kernel& kernel);

/// The stack size for each thread that the host code requests, in the same way.
std::optional<double> stack_limit(const Unit& unit);

}  // namespace warpscope::source
