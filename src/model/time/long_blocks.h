#pragma once

#include <optional>

#include "model/time/sampling.h"

namespace warpscope::model {

/// Neighbouring blocks that execute far more instructions than the typical block of their grid,
/// such as the only block in which a thread passes `if (i == 0)`. An average over a sample would
/// miss them or spread their work over all SMs, so their time is predicted separately.
struct LongBlocks {
  GridPart part;
  bool are_sampled = false;  ///< Blocks as long as these are among the samples of the whole grid.
  double start_share = 0;    ///< The share of the other blocks' time that passes before they start.
};

/// Searches for long blocks at `known`, among the samples and at the grid's corners. If the typical
/// block accesses no memory, it also scans the other blocks, up to a limit on the effort. `sampled`
/// must cover the whole grid.
std::vector<LongBlocks> find_long_blocks(const SampledLaunch& sampled, const Samples& samples,
                                         std::optional<Dim3> known, const std::stop_token& stop);

}  // namespace warpscope::model
