#pragma once

#include "program/backend.h"
#include "program/desktop/sandbox.h"

namespace warpscope {

/// Builds a program and runs it on the emulator. Fails if it cannot be built. Once it runs, `stop`
/// ends it, and the result has what it has done so far. Outside a sandbox, the run is kept.
std::shared_ptr<const ProgramRun> execute(const fs::path& data_folder,
                                          const ProgramCommand& command,
                                          const ExecutionOptions& options,
                                          const std::stop_token& stop);

/// The latest run of a program that has this file; null for none. It runs nothing.
std::shared_ptr<const ProgramRun> kept_run(const fs::path& file);

}  // namespace warpscope
