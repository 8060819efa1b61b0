#pragma once

#include <optional>

#include "model/time/sampling.h"

namespace warpscope::model {

/// Neighbouring blocks that execute far more instructions than the typical block of their grid,
/// such as the only block in which a thread passes `if (i == 0)`. An average over a sample misses
/// them or spreads their work over all multiprocessors, so their time is predicted separately.
struct LongBlocks {
  GridPart part;
  bool are_sampled = false;  ///< Blocks as long as these are among the samples of the whole grid.
  double start_share = 0;    ///< The share of the other blocks' time that passes before they start.
};

/// Looks at `known`, at the samples and at the grid's corners. If the typical block accesses no
/// memory, it looks at all blocks, as far as that is quick. `sampled` must cover the whole grid.
std::vector<LongBlocks> find_long_blocks(const SampledLaunch& sampled, const Samples& samples,
                                         std::optional<Dim3> known, const std::stop_token& stop);

}  // namespace warpscope::model
