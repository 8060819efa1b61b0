#pragma once

#include <span>

#include "program/program_run.h"

/// What warpscope and the runtime in a program tell each other. A run's file is a sequence of
/// records, each written at once, so that it is of use also after a crash.
namespace warpscope {

constexpr uint64_t usual_history_bytes = 256 << 20;
constexpr uint32_t most_recorded_calls = 100'000;

struct RunOrder {
  std::string run_file;  ///< empty for a program that was not started by warpscope
  std::string card_file;
  bool checks = false;
  uint64_t instruction_budget = 0;
  uint64_t history_bytes = 0;  ///< for the launches' data
  int kept_launch = -1;        ///< its data is kept, however large
  bool uses_real_clock = false;
};

/// The variable of the environment that holds the order's text.
constexpr const char* order_variable = "WARPSCOPE_ORDER";

// As one word of ASCII, and back.
std::string text_of(const RunOrder& order);
RunOrder order_from(std::string_view text);

class RunWriter {
 public:
  /// Adds to `file`, which must exist.
  explicit RunWriter(const fs::path& file);
  RunWriter(const RunWriter&) = delete;
  RunWriter& operator=(const RunWriter&) = delete;
  ~RunWriter();

  // Those of one kind are numbered in their order.
  void add(const CompiledUnit& unit);
  void add(const ProgramKernel& kernel);
  void add(const ProgramAllocation& allocation);
  void add(const HostCall& call);
  /// Just after its call, and before it runs.
  void add(const ProgramLaunch& launch);
  void end_launch(const std::vector<uint64_t>& outputs, double ms);
  void add(const ProgramFinding& finding);
  void add(const Ending& ending);
  void add(const BuiltFrom& built_from);
  void add_note(const Message& note);
  /// Returns where they are.
  uint64_t store(std::span<const uint8_t> bytes);
  /// What only warpscope knows: the command, the card, the text and the status.
  void add_summary(const ProgramRun& run);
  uint64_t size() const { return size_; }

 private:
  void write(char kind, std::span<const uint8_t> bytes);

  fs::path file_;
  int descriptor_;
  uint64_t size_;
  Sources kernel_files_;  ///< as they were last written
};

/// Makes the new file of a run which has not begun.
void start_run_file(const fs::path& file);
/// Reads as far as the records are whole and make sense; `valid_bytes` gets how far that is.
ProgramRun parse_run(MappedFile file, uint64_t* valid_bytes = nullptr);

}  // namespace warpscope
