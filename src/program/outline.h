#pragma once

#include <cstdint>
#include <vector>

namespace warpscope {

struct ProgramRun;

/// The structure of a run's calls, which the program view draws: their loops, when the host waits
/// for each, and how long each allocation lives.
struct Outline {
  /// A sequence of `period` calls that is repeated `rounds` times.
  struct Loop {
    uint32_t first = 0;
    uint32_t period = 0;
    uint32_t rounds = 0;

    uint32_t end() const { return first + period * rounds; }
  };
  struct Lifetime {
    uint32_t first = UINT32_MAX;
    uint32_t last = UINT32_MAX;  ///< The call that frees the allocation, if any does.
  };

  std::vector<Loop> loops;  ///< In order. No two overlap.
  /// For each call, the call that waits for its work, or UINT32_MAX.
  std::vector<uint32_t> awaited_at;
  std::vector<Lifetime> lives;  ///< By allocation.
};

Outline outline_of(const ProgramRun& run);

}  // namespace warpscope
