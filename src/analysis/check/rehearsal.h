#pragma once

#include "analysis/check/check.h"

namespace warpscope {

/// Checks a sample of the launch's blocks in the emulator, and throws HeldBack for what could fault
/// or hang on a GPU. Code that the emulator cannot run is let through.
void rehearse(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
              const std::stop_token& stop);

}  // namespace warpscope
