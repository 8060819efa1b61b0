#pragma once

#include "model/time/advice_facts.h"
#include "model/time/limit.h"
#include "model/time/memory_model.h"

namespace warpscope::model {

/// The work that the blocks of one SM cause, broken down by hardware resource and attributed to
/// source lines.
struct CostBreakdown {
  std::array<double, limit_count> cycles{};  ///< The busy cycles of each resource, by Limit.
  /// The costliest source line for each Limit.
  std::array<int, limit_count> lines{};
  double flops = 0;
  double conflict_share = 0;
  std::vector<std::string> unknown_instructions;
  AdviceFacts advice_facts;
};

/// Adds up the costs of the samples, scaled to the `blocks` blocks that the busiest SM runs.
CostBreakdown cost_breakdown_of(const SampledLaunch& sampled, const Samples& samples,
                                const MemoryModel& memory, uint64_t blocks);

}  // namespace warpscope::model
