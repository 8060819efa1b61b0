#pragma once

#include <span>

#include "program/program_run.h"

/// What warpscope and the runtime in a program tell each other: the options go in through the
/// environment, and the results come back in the run file. That file is a sequence of records, each
/// written at once, so that it is usable even after a crash.
namespace warpscope {

constexpr uint64_t usual_history_bytes = 256 << 20;
constexpr uint32_t most_recorded_calls = 100'000;

struct RunOptions {
  std::string run_file;  ///< Empty for a program that was not started by warpscope.
  std::string gpu_file;
  bool checks = false;
  uint64_t instruction_budget = 0;
  uint64_t history_bytes = 0;  ///< The budget for storing the launches' data.
  int kept_launch = -1;        ///< This launch's data is stored, however large it is.
  bool uses_real_clock = false;
};

/// The environment variable that holds the options.
constexpr const char* run_options_variable = "WARPSCOPE_ORDER";

// These convert the options to one word of ASCII, and back.
std::string text_of(const RunOptions& options);
RunOptions run_options_from(std::string_view text);

class RunWriter {
 public:
  /// Appends to `file`, which must exist.
  explicit RunWriter(const fs::path& file);
  RunWriter(const RunWriter&) = delete;
  RunWriter& operator=(const RunWriter&) = delete;
  ~RunWriter();

  // The records of each kind are numbered in the order in which they are added.
  void add(const CompiledUnit& unit);
  void add(const ProgramKernel& kernel);
  void add(const ProgramAllocation& allocation);
  void add(const HostCall& call);
  /// A launch must be added just after its call, and before it runs.
  void add(const ProgramLaunch& launch);
  void end_launch(const std::vector<uint64_t>& outputs, double ms);
  void add(const ProgramFinding& finding);
  void add(const EarlyExit& ending);
  void add(const BuiltFrom& built_from);
  void add_note(const Message& note);
  /// Returns the offset of the bytes in the file.
  uint64_t store(std::span<const uint8_t> bytes);
  /// Adds what the runtime does not know: the command, the GPU, the output and the exit status.
  void add_summary(const ProgramRun& run);
  uint64_t size() const { return size_; }

 private:
  void write(char kind, std::span<const uint8_t> bytes);

  fs::path file_;
  int descriptor_;
  uint64_t size_;
  Sources kernel_files_;  ///< The text that was last written for each file with kernels.
};

/// Creates the file of a run that has not begun.
void start_run_file(const fs::path& file);
/// Reads up to the first incomplete or damaged record, whose offset goes to `valid_bytes`.
ProgramRun parse_run(MappedFile file, uint64_t* valid_bytes = nullptr);

}  // namespace warpscope
