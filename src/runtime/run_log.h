#pragma once

#include <set>

#include "arch/finding.h"
#include "program/run_file.h"

namespace warpscope::runtime {

/// Writes the run's file. In a program that warpscope has not started, it only speaks of findings
/// and of the end, on standard error.
class RunLog {
 public:
  /// `sources` must outlive it.
  RunLog(const RunOrder& options, const Sources& sources);

  /// Whether calls are still being recorded.
  bool is_open() const { return writer_ && calls_ < most_recorded_calls; }
  /// Null where there is no file.
  RunWriter* writer() { return writer_ ? &*writer_ : nullptr; }

  /// Both return its number, if it has been recorded.
  std::optional<uint32_t> add(const HostCall& call);
  std::optional<uint32_t> add(const ProgramAllocation& allocation);
  /// Only the first of a kind at the same places counts. Without --check, it is only a warning.
  void report(ProgramFinding found);
  /// For a mistake that would stop the program or its kernel on a GPU, with or without --check.
  void report_fault(ProgramFinding found);
  void report_fault(FindingKind kind, const Message& message, std::vector<SourceLine> places);
  void report(FindingKind kind, const Message& message, std::vector<SourceLine> places,
              int launch = -1);
  void warn(FindingKind kind, const Message& message, std::vector<SourceLine> places,
            int launch = -1);
  /// A finding about what the host has received at `place`. It is reported at the end, or as a mere
  /// warning once something else is copied there.
  void report_unless_replaced(const void* place, ProgramFinding found);
  void note_replaced(const void* place);
  void report_unreplaced();
  /// Each is kept once.
  void note(const Message& sentence);
  void end(const Ending& ending);

 private:
  bool checks_;
  const Sources& sources_;
  std::optional<RunWriter> writer_;
  uint32_t calls_ = 0;
  uint32_t allocations_ = 0;
  std::set<std::tuple<FindingKind, bool, std::set<SourceLine>>> reported_;
  std::set<std::string> noted_;
  std::map<const void*, ProgramFinding> unreplaced_;
};

}  // namespace warpscope::runtime
