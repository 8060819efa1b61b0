#pragma once

#include "analysis/block_analysis.h"
#include "sim/trace/history.h"
#include "sim/trace/moment.h"
#include "sim/trace/navigation.h"
#include "sim/trace/variables.h"

namespace warpscope {

/// The lanes of each warp that run one line in one phase.
struct LineVisit {
  size_t phase = 0;
  std::vector<LaneMask> warps;
};

/// What the selected warp does at the current instruction, or on the selected line.
struct Inspection {
  uint32_t warp = 0;
  std::optional<sim::TracedRequest> global;
  std::optional<sim::TracedRequest> shared;
  std::deque<sim::Stretch> stretches;
  uint64_t centre = 0;  ///< the position that the stretches lie around
  std::vector<sim::VariableValue> variables;
  int visited_line = 0;  ///< these two only where the focus is on all warps
  std::vector<LineVisit> visits;
};

/// In place of a line: each view picks the line where it has most to show.
constexpr int worst_line = -1;

struct Focus {
  Dim3 thread = first_index;
  int line = 0;  ///< 0 follows the current instruction
  sim::Stride stride = sim::Stride::phase;
  bool all_warps = false;

  bool operator==(const Focus&) const = default;
};

Inspection inspect(const Focus& focus, const BlockAnalysis& analysis, const sim::Moment& moment);

/// Who wrote a location, and who read it.
struct Answer {
  sim::Location location;
  Dim3 block;
  sim::ValueLifetime history;
};

/// A global location that the analysed block does not write is looked for in the other blocks,
/// for a few seconds at most.
Answer answer(const BlockAnalysis& analysis, sim::Location location, uint64_t position,
              const std::stop_token& stop);

}  // namespace warpscope
