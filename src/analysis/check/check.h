#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "analysis/check/doubts.h"
#include "arch/finding.h"
#include "base/progress.h"
#include "launch/compiler.h"
#include "sim/trace/history.h"

/// Looks for bugs in a kernel as it is written, in the emulator.
namespace warpscope {

/// One thread's part in a finding.
struct InvolvedThread {
  Dim3 block;
  uint32_t thread = 0;  ///< linear, within its block
  int line = 0;
  bool writes = false;
  /// None for a barrier, and for local or constant memory. It may lie outside its array.
  std::optional<sim::Location> location;
  uint64_t step = 0;      ///< how many instructions its warp had executed
  bool ends_run = false;  ///< a trace of its block stops here, or at an earlier such place
};

struct Report {
  Finding finding;
  std::vector<InvolvedThread>
      involved_threads;              ///< at most two; none for a launch that cannot start
  bool endangers_gpu = false;        ///< there it could fault or hang, and not just go wrong
  std::optional<size_t> allocation;  ///< that is overrun, or read where nothing wrote it
  std::optional<Doubt> doubt;        ///< already in the words of `finding`
  bool stops_kernel = false;         ///< a plain run of the launch reports it too
  bool needs_confirmation =
      false;  ///< found in optimised code, where it may be the compiler's doing
};

struct CheckResult {
  std::vector<Report> reports;   ///< in the order of their lines
  std::vector<Report> warnings;  ///< what may be harmless, or may not come true on a GPU
  uint64_t blocks_checked = 0;
  uint64_t work = 0;  ///< see sim::Checker::work
  uint64_t surveyed_instructions = 0;
  bool is_sample = false;  ///< blocks were left out to keep within CheckOptions
  bool has_every_path =
      false;                  ///< the sample has a block for each way that a condition was decided
  bool is_cut_short = false;  ///< it stopped within a block
  bool has_intended_race = false;  ///< which the source marks as such, and is not reported
  uint64_t budget = 0;             ///< instructions that each warp was allowed
  std::string printed;             ///< the start of it
};

/// A few seconds.
constexpr uint64_t instructions_for_a_survey = 200'000'000;

struct CheckOptions {
  /// Of a grid that needs more work than this, in units of a plain warp instruction, the first
  /// blocks, the last ones, some in between and those that take unusual paths are checked. A
  /// cooperative launch is never sampled.
  uint64_t most_instructions = UINT64_MAX;
  /// The most that the search for those unusual blocks may execute; see PathSurvey.
  uint64_t surveyed_instructions = instructions_for_a_survey;
  std::vector<uint64_t> wanted_blocks;  ///< linear indices that a sample must have
  /// The check stops at this much work, even within a block.
  uint64_t work_limit = UINT64_MAX;
  Output code = Output::debug_ptx;
  /// Only the lines of the launch's source are the user's, as where Thrust calls a functor.
  bool is_of_library = false;
  bool names_shared_elements = true;  ///< by their types, which takes a compilation
  /// For a launch that warpscope itself is about to make: with its guesses, and no host code.
  bool is_rehearsal = false;
  bool checks_registers = true;  ///< Whether a block's registers fit, which may need a compilation.
  ProgressListener listener;
};

/// What a check in the window may cost, in the units of sim::Checker::work: about a second.
constexpr uint64_t instructions_for_a_quick_check = 80'000'000;

inline Message intended_race_note() {
  return tr("A race condition that the source marks as intended was not reported.");
}

/// Compile errors and unsupported instructions are thrown as Error.
CheckResult check(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                  const CheckOptions& options, const std::stop_token& stop);

/// The linear indices of the blocks that its findings and warnings name.
std::vector<uint64_t> suspect_blocks(const CheckResult& check_result, Dim3 grid);

/// `finding`, which has stopped a run, as a question if the check finds that it rests on a guess.
Finding with_any_doubt(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                       Finding finding, const std::stop_token& stop);

/// The position just after the involved's instruction, in a timeline of its block's -G build. It is
/// the timeline's end if that stops first.
uint64_t position_of(const InvolvedThread& involved, const sim::BlockTrace& trace,
                     const std::stop_token& stop);

}  // namespace warpscope
