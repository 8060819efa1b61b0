#pragma once

#include "arch/finding.h"
#include "runtime/check_budget.h"
#include "runtime/checked_code.h"
#include "runtime/hazards.h"
#include "runtime/short_grids.h"

namespace warpscope::runtime {

/// Checks each launch before it runs, on a copy of its memory. With --check, it runs the code as it
/// is written. Without, it runs the optimised code for as long as its budget lasts. If the file
/// compiles quickly, a sample of each kernel's first launch is also run as written, and so is
/// whatever may be the optimiser's doing.
class LaunchCheck {
 public:
  /// A cudaMemset whose byte was most likely meant as the value of each element.
  struct SuspiciousMemset {
    SourceLine where;
    std::string value;  ///< The value as the source spells it.
    uint8_t byte = 0;
  };

  explicit LaunchCheck(DeviceContext& context);

  void check(PendingLaunch& launch, const AccessOrigin& origin);
  /// Reports the findings that only the end of the program shows, and says what was not checked.
  void finish();
  /// The fill is reported once the allocation is known to hold elements wider than a byte.
  void note_fill(const RuntimeAllocation& allocation, SuspiciousMemset fill,
                 std::optional<ElementType> type);

 private:
  /// A launch that is being checked.
  struct CheckedLaunch {
    PendingLaunch& launch;
    const AccessOrigin& origin;
    const Reachable& reachable;
    std::shared_ptr<Launch> recorded;
    CheckedCode& code;
  };
  /// The numbers of launches, by how much of each was checked.
  struct Coverage {
    uint64_t whole = 0;
    uint64_t as_written = 0;  ///< Checked whole in a -G build, even without --check.
    uint64_t sampled = 0;     ///< Checked in a sample that has a block for every path.
    uint64_t in_part = 0;
    uint64_t unchecked = 0;
    uint64_t of_libraries = 0;  ///< A library's kernels, with or without the user's code in them.
    std::set<std::string> partly_checked_kernels;
  };

  CheckResult check_thoroughly(const CheckedLaunch& subject, const CheckOptions& options);
  CheckResult check_quickly(const CheckedLaunch& subject, const CheckOptions& options);
  /// Checks a sample that has the doubtful blocks in a -G build. Returns nothing if that build
  /// would take too long.
  std::optional<CheckResult> check_as_written(const CheckedLaunch& subject,
                                              const CheckResult& optimised, CheckOptions options);
  void look_for_short_grid(const CheckedLaunch& subject);
  void count(const LoadedKernel& kernel, const CheckResult& check_result);
  void report(const CheckedLaunch& subject, const CheckResult& check_result, bool is_in_full);
  /// Whether the bug has not been reported for an earlier launch.
  bool is_first_report(const CheckedLaunch& subject, const Report& report);
  void note_what_was_left_out();
  void report_fill(const RuntimeAllocation& allocation, const SuspiciousMemset& fill,
                   ElementType type, const AccessOrigin* origin);
  void check_fills(const Launch& recorded, const Reachable& reachable, const Build& build,
                   const AccessOrigin& origin);

  DeviceContext& context_;
  CheckedCodes codes_;
  CheckBudget budget_;
  ShortGrids short_grids_;
  Coverage coverage_;
  /// A kind of finding, a line in a kernel, and where the array that it concerns was allocated.
  std::set<std::tuple<FindingKind, SourceLine, SourceLine>> reported_;
  /// The findings that the optimised code has shown so far, confirmed or not.
  std::set<std::tuple<const LoadedKernel*, FindingKind, std::vector<int>>> seen_in_optimised_;
  std::map<const RuntimeAllocation*, SuspiciousMemset> fills_;
};

}  // namespace warpscope::runtime
