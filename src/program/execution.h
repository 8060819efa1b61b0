#pragma once

#include "arch/profile.h"
#include "program/run_file.h"
#include "program/sandbox.h"

namespace warpscope {

struct ExecutionOptions {
  arch::GpuProfile gpu;
  bool checks = false;
  uint64_t instruction_budget = 0;
  uint64_t history_bytes = usual_history_bytes;
  int kept_launch = -1;
  bool uses_real_clock = false;
  std::optional<double> seconds;
  std::optional<SandboxLimits> sandbox;
  std::vector<std::string> shown_in_sandbox;  ///< besides the submission
  bool shares_input = false;
  // These hear what it prints as it does. `on_errors` also gets the compiler's warnings.
  std::function<void(std::string_view)> on_output;
  std::function<void(std::string_view)> on_errors;
  /// Called once, if it runs for long.
  std::function<void()> on_long_run;
};

/// Builds a program and runs it on the emulator. Fails if it cannot be built. Once it runs, `stop`
/// ends it, and the result has what it has done so far. Outside a sandbox, the run is kept.
std::shared_ptr<const ProgramRun> execute(const fs::path& data_folder,
                                          const ProgramCommand& command,
                                          const ExecutionOptions& options,
                                          const std::stop_token& stop);

/// The latest run of a program that has this file; null for none. It runs nothing.
std::shared_ptr<const ProgramRun> kept_run(const fs::path& file);

}  // namespace warpscope
