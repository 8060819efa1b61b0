#pragma once

#include <vector>

#include "sim/trace/tracer.h"

namespace warpscope::sim {

/// A stretch of a block's run that a lecturer would name.
struct Phase {
  enum class Kind : uint8_t { load, barrier, multiply, compute, store };

  Kind kind = Kind::compute;
  /// The position at which the phase is complete. It starts where the previous one ended.
  uint32_t end = 0;
  uint32_t round = 0;  ///< Counts the loads of tiles, or without barriers the terms of the sum.
};

/// Cuts a run at its barriers. A run without any is cut after each term of its sums.
class PhaseFinder {
 public:
  void note(uint64_t position, const Event& event);
  std::vector<Phase> finish(uint64_t length) &&;

 private:
  void close_work(uint64_t end);

  struct Work {
    bool loads = false;
    bool fills_shared = false;
    bool multiplies = false;
    bool stores = false;
  };

  Work work_;
  uint32_t rounds_ = 0;
  std::vector<Phase> phases_;
  std::array<uint32_t, 32> terms_by_warp_{};
  std::vector<uint32_t> term_ends_;
};

}  // namespace warpscope::sim
