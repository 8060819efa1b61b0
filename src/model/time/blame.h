#pragma once

#include "model/time/advice_facts.h"
#include "model/time/limit.h"
#include "model/time/memory_model.h"

namespace warpscope::model {

/// Where the work of one multiprocessor's blocks comes from.
struct Blame {
  std::array<double, limit_count> cycles{};  ///< by Limit, for the resources
  std::array<int, limit_count> lines{};
  double flops = 0;
  double conflict_share = 0;
  std::vector<std::string> unknown_instructions;
  AdviceFacts advice_facts;
};

Blame blame_of(const SampledLaunch& sampled, const Samples& samples, const MemoryModel& memory,
               uint64_t blocks);

}  // namespace warpscope::model
