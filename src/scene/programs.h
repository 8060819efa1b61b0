#pragma once

#include "program/program_run.h"
#include "resources/resources.h"

/// A launch of a whole program as a scene's.
namespace warpscope {

/// `settings` with that launch in place of its kernel. Fails for one that the run lacks, or whose
/// data was not kept. It may have to compile.
LaunchConfig with_program_launch(Resources& resources, const LaunchConfig& settings,
                                 const std::shared_ptr<const ProgramRun>& run, size_t launch,
                                 const std::stop_token& stop = {});

/// The same kernel as before, as a part of that program.
LaunchConfig with_program(LaunchConfig config, ProgramLink link);

/// The one to show first: that of a finding, or else the first of the program's own with data.
std::optional<size_t> most_telling_launch(const ProgramRun& run);

/// Whether any of the user's files that it was built from has changed since.
bool is_outdated(const ProgramRun& run);

}  // namespace warpscope
