#pragma once

#include <cstdint>

namespace warpscope::arch {

/// An element of shared memory, or an element of global memory by its generic address.
struct Location {
  bool in_shared = false;
  uint64_t address = 0;

  bool operator==(const Location&) const = default;
};

}  // namespace warpscope::arch
