#pragma once

#include "experiment/check/check.h"

namespace warpscope::experiment {

/// Checks a launch briefly in the emulator before a GPU that also draws gets it, and throws a Fault
/// if it would fault or hang there. A child process is no full protection: after a fault and a
/// stopped kernel, a driver may fail to draw for every program.
///
/// Code that the emulator cannot run passes, since only the GPU can show what it does.
void rehearse(Builder& builder, Experiment launch, const arch::GpuProfile& gpu,
              const std::stop_token& stop);

}  // namespace warpscope::experiment
