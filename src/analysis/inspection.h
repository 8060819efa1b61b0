#pragma once

#include "analysis/block_analysis.h"
#include "sim/trace/history.h"
#include "sim/trace/moment.h"
#include "sim/trace/navigation.h"
#include "sim/trace/variables.h"

namespace warpscope {

/// The active lanes of each warp on one source line, in one phase.
struct LineVisit {
  size_t phase = 0;
  std::vector<LaneMask> warps;
};

/// What the selected warp does at the current instruction or on the selected line: its memory
/// accesses, its active masks over time, and the selected thread's variables.
struct Inspection {
  uint32_t warp = 0;
  std::optional<sim::TracedRequest> global;
  std::optional<sim::TracedRequest> shared;
  std::deque<sim::Stretch> stretches;
  uint64_t centre = 0;  ///< The position in the trace around which the stretches lie.
  std::vector<sim::VariableValue> variables;
  int visited_line = 0;  ///< This and `visits` are set only if Focus::all_warps is.
  std::vector<LineVisit> visits;
};

/// A value for Focus::line that lets each view pick the line on which it has most to show.
constexpr int worst_line = -1;

/// The thread and the source line that an inspection is about.
struct Focus {
  Dim3 thread = first_index;
  int line = 0;  ///< The selected line, or 0 to follow the current instruction.
  sim::Stride stride = sim::Stride::phase;
  bool all_warps = false;

  bool operator==(const Focus&) const = default;
};

Inspection inspect(const Focus& focus, const BlockAnalysis& analysis, const sim::Moment& moment);

/// The answer to the question of which thread wrote a memory location, and which threads read it.
struct AccessHistory {
  sim::Location location;
  Dim3 block;
  sim::ValueLifetime history;
};

/// Finds the history of a location. If the analysed block does not write a global location, the
/// other blocks are searched for at most a few seconds.
AccessHistory answer(const BlockAnalysis& analysis, sim::Location location, uint64_t position,
                     const std::stop_token& stop);

}  // namespace warpscope
