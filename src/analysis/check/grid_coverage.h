#pragma once

#include <map>
#include <optional>

#include "launch/compiler.h"

/// Finds out whether a grid is too small for its kernel's size check, by running the blocks that a
/// larger grid would have. If they find work that no real block does, and blocks still further out
/// find none, then the kernel is guarded by a size that the grid does not reach.
namespace warpscope {

/// Elements at the end of an array that the kernel would handle, if it had threads for them.
struct MissedElements {
  size_t allocation = 0;
  uint64_t last_offset = 0;  ///< of the last one, in bytes
  uint32_t element_bytes = 1;
  int line = 0;
  bool is_written = false;
  char axis = 'x';
  uint64_t blocks = 0;  ///< along that axis
  uint64_t blocks_needed = 0;
  bool ignores_block_index = false;  ///< The kernel uses only threadIdx.x as its index.
};

struct GridCoverage {
  bool is_known = false;  ///< the blocks have all ended within the limit
  std::optional<MissedElements> missed;
  /// By allocation: from the first byte to the end of what the first and the last block access.
  std::map<size_t, std::pair<uint64_t, uint64_t>> reached;
  uint64_t instructions = 0;
};

/// The launch's arrays stay as they are. `reached` is filled only if asked for, or if elements are
/// missed.
GridCoverage find_grid_coverage(const Launch& launch, const Build& build, bool wants_reach,
                                uint64_t most_instructions);

}  // namespace warpscope
