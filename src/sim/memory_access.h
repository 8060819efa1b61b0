#pragma once

#include "sim/op.h"

namespace warpscope::sim {

/// Lanes whose addresses have the same high word, and so lie in the same memory.
struct MemoryAccess {
  Row low;  ///< lanes outside the group repeat an address of it, so that all 32 can be read
  uint32_t high;
  uint32_t least;
  uint32_t most;
  LaneMask lanes;
  uint32_t width;
  ptx::Space space;
  uint32_t array;  ///< the number of the tagged array that the addresses come from; 0 for none

  uint64_t address(int lane) const { return uint64_t{high} << 32 | low.word[lane]; }
};

}  // namespace warpscope::sim
