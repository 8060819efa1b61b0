#pragma once

#include <set>

#include "arch/finding.h"
#include "program/run_file.h"

namespace warpscope::runtime {

/// Writes a run's calls, allocations, findings and notes to its run file. A program that warpscope
/// has not started has no such file, and prints its findings and notes on standard error.
class RunLog {
 public:
  /// `sources` must outlive the log.
  RunLog(const RunOptions& options, const Sources& sources);

  /// Whether calls are still being recorded.
  bool is_open() const { return writer_ && calls_ < most_recorded_calls; }
  /// Returns null if there is no run file.
  RunWriter* writer() { return writer_ ? &*writer_ : nullptr; }

  /// Both return the entry's number, or nothing if it has not been recorded.
  std::optional<uint32_t> add(const HostCall& call);
  std::optional<uint32_t> add(const ProgramAllocation& allocation);
  /// Only the first finding of a kind at the same lines is kept. Without --check, it is a warning.
  void report(ProgramFinding found);
  /// Reports a mistake that would stop the program or its kernel on a GPU, with or without --check.
  void report_fault(ProgramFinding found);
  void report_fault(FindingKind kind, const Message& message, std::vector<SourceLine> places);
  void report(FindingKind kind, const Message& message, std::vector<SourceLine> places,
              int launch = -1);
  void warn(FindingKind kind, const Message& message, std::vector<SourceLine> places,
            int launch = -1);
  /// Keeps a finding about the data that the host has received at `place`. It is reported at the
  /// end, or as a mere warning once other data is copied there.
  void report_unless_replaced(const void* place, ProgramFinding found);
  void note_replaced(const void* place);
  void report_unreplaced();
  /// Adds a note, unless the same one has been added before.
  void note(const Message& sentence);
  void end(const EarlyExit& ending);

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
