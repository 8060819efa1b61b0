#pragma once

#include "program/program_run.h"
#include "resources/resources.h"

/// Makes a launch of a program's run the source of a scene.
namespace warpscope {

/// The configuration for launch number `launch` of the run, on the GPU of `settings`. Fails if the
/// run lacks that launch or did not keep its data. This may have to compile the kernel.
LaunchConfig with_program_launch(Resources& resources, const LaunchConfig& settings,
                                 const std::shared_ptr<const ProgramRun>& run, size_t launch,
                                 const std::stop_token& stop = {});

/// The launch to show first: the launch of a finding, or else the first launch that has data, with
/// the program's own kernels before a library's.
std::optional<size_t> first_launch_to_show(const ProgramRun& run);

/// Whether any of the user's files has changed since the program was built from it.
bool is_outdated(const ProgramRun& run);

}  // namespace warpscope
