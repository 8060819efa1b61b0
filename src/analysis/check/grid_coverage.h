#pragma once

#include <map>
#include <optional>

#include "launch/compiler.h"

/// This file finds out whether a grid is too small for its kernel's bounds check, by running the
/// blocks that a larger grid would have. Suppose that they do work that no real block does, and
/// that blocks still further out do none. Then the kernel is guarded by a size that the grid does
/// not reach.
namespace warpscope {

/// Elements at the end of an array that the kernel would process if the grid had threads for them.
struct MissedElements {
  size_t allocation = 0;
  uint64_t last_offset = 0;  ///< The offset of the last such element, in bytes.
  uint32_t element_bytes = 1;
  int line = 0;
  bool is_written = false;
  char axis = 'x';
  uint64_t blocks = 0;  ///< The number of blocks along that axis.
  uint64_t blocks_needed = 0;
  bool ignores_block_index = false;  ///< The kernel uses only threadIdx.x as its index.
};

/// Which parts of its arrays a grid covers, and which elements it misses.
struct GridCoverage {
  bool is_known = false;  ///< Whether all probed blocks finished within the instruction limit.
  std::optional<MissedElements> missed;
  /// For each allocation, the range of bytes that the first and the last block access.
  std::map<size_t, std::pair<uint64_t, uint64_t>> reached;
  uint64_t instructions = 0;
};

/// Probes the launch's grid, without changing its arrays. `reached` is filled in only if
/// `wants_reach` is set or if elements are missed.
GridCoverage find_grid_coverage(const Launch& launch, const Build& build, bool wants_reach,
                                uint64_t most_instructions);

}  // namespace warpscope
