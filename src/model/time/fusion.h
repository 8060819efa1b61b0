#pragma once

#include "model/time/expansion.h"
#include "model/time/register_analysis.h"

namespace warpscope::model {

/// Clears the expansion of each instruction that ptxas fuses into another, as it fuses a
/// multiplication and an addition into one FMA.
void fuse(const sim::Program& program, const RegisterAnalysis& flow, int capability,
          std::vector<Expansion>& expansions);

/// Accesses to adjacent words of shared memory that ptxas merges into one vector access.
struct MergedAccess {
  uint32_t bytes;
  std::vector<uint32_t> instructions;  ///< In program order.
};
std::vector<MergedAccess> merge_accesses(const sim::Program& program, const RegisterAnalysis& flow);

}  // namespace warpscope::model
