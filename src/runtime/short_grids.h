#pragma once

#include <set>

#include "analysis/check/grid_coverage.h"
#include "runtime/pending_launch.h"

namespace warpscope::runtime {

/// Collects the launches whose grids leave the last elements of an array without threads. Only the
/// program's end shows whether that is a mistake, since another launch may handle those elements.
class ShortGrids {
 public:
  /// Whether no launch with the same kernel, grid and arguments has been noted.
  bool is_new(const PendingLaunch& launch);
  /// Whether to find out which elements a launch reaches, as it may be the one that handles a tail.
  bool wants_reach(const PendingLaunch& launch) const;
  /// `arrays` are the launch's allocations, and `lead` names the launch in a finding.
  void add(const PendingLaunch& launch, const GridCoverage& coverage,
           const std::vector<RuntimeAllocation*>& arrays, ProgramFinding lead);
  std::vector<ProgramFinding> findings() const;

 private:
  using KernelAndArray = std::pair<const LoadedKernel*, const RuntimeAllocation*>;
  struct Candidate {
    ProgramFinding found;
    uint64_t first_offset;  ///< that the launch does reach
    uint64_t last_offset;
    uint64_t blocks_missing;
  };

  std::set<uint64_t> launches_;  ///< hashes
  std::map<KernelAndArray, Candidate> candidates_;
  std::set<KernelAndArray> covered_;  ///< by a launch that misses nothing, as far as is known
  std::map<KernelAndArray, std::pair<uint64_t, uint64_t>> reached_;  ///< the furthest bytes
};

}  // namespace warpscope::runtime
