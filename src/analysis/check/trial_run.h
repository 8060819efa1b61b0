#pragma once

#include "analysis/check/check.h"

namespace warpscope {

/// Checks a sample of the launch's blocks in the emulator before the launch goes to a GPU. It
/// throws TrialRunFailure for a bug that could make the GPU fault or hang. Code that the emulator
/// cannot run is let through.
void try_in_emulator(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                     const std::stop_token& stop);

}  // namespace warpscope
