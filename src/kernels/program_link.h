#pragma once

#include <optional>

#include "launch/launch.h"
#include "launch/program_command.h"

namespace warpscope {

struct ProgramRun;

/// The whole program that a kernel is shown as a part of.
struct ProgramLink {
  ProgramCommand command;
  std::optional<size_t> launch;           ///< that is shown, or is to be once the program has run
  std::shared_ptr<const ProgramRun> run;  ///< null until it has
  /// That launch. Without it, the kernel has its usual arguments.
  std::shared_ptr<const Launch> recorded;
};

}  // namespace warpscope
