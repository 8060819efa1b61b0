#pragma once

#include "arch/profile.h"
#include "program/run_file.h"

namespace warpscope {

struct SandboxLimits {
  double seconds = 60;  ///< for the build, and for the run
  uint64_t memory_bytes = uint64_t{4} << 30;
  uint64_t output_bytes = 16 << 20;
};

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

/// Runs whole programs, and remembers their runs. The desktop builds them with nvcc, as
/// desktop/execution.h describes. A live page has only the runs that were exported with it.
class ProgramBackend {
 public:
  virtual ~ProgramBackend() = default;

  /// Builds a program and runs it on the emulator. Fails if the program cannot be built.
  virtual std::shared_ptr<const ProgramRun> run(const ProgramCommand& command,
                                                const ExecutionOptions& options,
                                                const std::stop_token& stop) const = 0;
  /// The latest run of a program that has `file`, or null if there is none.
  virtual std::shared_ptr<const ProgramRun> latest_run(const fs::path& file) const = 0;
};

}  // namespace warpscope
