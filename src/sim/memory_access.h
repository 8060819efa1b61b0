#pragma once

#include "sim/op.h"

namespace warpscope::sim {

/// One memory instruction's access by those lanes whose addresses have the same high word, and so
/// lie in the same memory. An instruction whose lanes reach several buffers makes several accesses.
struct MemoryAccess {
  /// The low words of the addresses. Lanes outside `lanes` repeat one, so that all 32 are valid.
  Row low;
  uint32_t high;
  uint32_t least;
  uint32_t most;
  LaneMask lanes;
  uint32_t width;
  ptx::Space space;
  uint32_t array;  ///< The number of the tagged array that the addresses come from; 0 for none.

  uint64_t address(int lane) const { return uint64_t{high} << 32 | low.word[lane]; }
};

}  // namespace warpscope::sim
