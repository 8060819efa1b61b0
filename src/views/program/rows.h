#pragma once

#include "program/program_run.h"

namespace warpscope {

/// One row of a program's timeline.
struct CallRow {
  uint32_t first = 0;  ///< Similar consecutive calls, from `first` to `last`, share a row.
  uint32_t last = 0;
  const Outline::Loop* loop = nullptr;  ///< The loop that contains these calls, if any.
  /// Whether this is the loop's heading. A heading spans the calls of the iteration that is shown.
  bool is_heading = false;
};

/// Returns the rows of a run. Only one iteration of each loop gets rows: the one that contains the
/// call `selected`, or else the first.
std::vector<CallRow> rows_of(const ProgramRun& run, std::optional<uint32_t> selected);

/// Returns the row of a call. For a call without a row, it returns the last row before the call.
size_t row_of(const std::vector<CallRow>& rows, uint32_t call);

/// Returns the names of the arrays that a row's calls use, as in "a, b".
std::string arrays_of(const ProgramRun& run, const CallRow& row);

}  // namespace warpscope
