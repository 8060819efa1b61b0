#pragma once

#include "export/page/inventory.h"
#include "export/page/private_paths.h"
#include "program/program_run.h"

namespace warpscope::page {

/// Which parts of a program's run a page carries. It never carries the program's arguments, its
/// options, or a source file that has none of these launches' kernels.
struct RunExcerpt {
  std::set<size_t> launches;  ///< These launches keep their data and their kernels.
  /// Whether the page has the calls, the findings and the first printed lines, which only the
  /// Program view shows.
  bool has_calls = false;
};

/// Chooses the launch `shown`. With `wants_all`, it adds as many other launches as there is room
/// for, starting with those that have findings.
std::set<size_t> launches_to_carry(const ProgramRun& run, std::optional<size_t> shown,
                                   bool wants_all);

/// The bytes of a run file that holds the excerpt. `command` replaces the run's own command, and
/// `files` has the page's path for the file of each carried kernel.
std::string carried_run(const ProgramRun& run, const RunExcerpt& excerpt,
                        const ProgramCommand& command, const std::map<uint32_t, fs::path>& files,
                        const PrivatePaths& paths);

void list_excerpt(const ProgramRun& run, const RunExcerpt& excerpt, bool wants_all,
                  Inventory& inventory);

}  // namespace warpscope::page
