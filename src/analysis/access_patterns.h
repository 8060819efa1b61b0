#pragma once

#include <set>

#include "sim/trace/block_trace.h"

namespace warpscope {

struct BlockAnalysis;

/// A stencil access pattern: each thread reads a window of cells around its own cell, so
/// neighbouring threads read some of the same cells.
struct Stencil {
  std::vector<int64_t> window;               ///< The offsets from a thread's own cell, ascending.
  std::vector<std::vector<uint64_t>> reads;  ///< Each thread's cells; fewer at an edge.
  std::set<uint64_t> interior;               ///< The threads' own cells.
  std::set<uint64_t> halo;                   ///< The other cells that are read.
};

/// How a block traverses one array. All indices and distances count elements.
struct ArrayPattern {
  /// The width of a row, as declared or else as the accesses suggest. It is 0 for a one-dimensional
  /// array.
  uint64_t columns = 0;
  uint64_t first_read_at = UINT64_MAX;  ///< The position of the first read in the trace.
  std::vector<std::optional<uint64_t>> first_reads;  ///< The first element that each thread reads.
  int64_t step = 0;  ///< The most common distance from a thread's first read to its second.
  std::optional<Stencil> stencil;
  /// For each warp, a request whose lanes go down a column.
  std::map<uint32_t, sim::TracedRequest> column_requests;

  bool is_only_written() const { return first_read_at == UINT64_MAX; }
};

/// The access patterns that the start of a block's trace reveals. The `tiles` view chooses its
/// picture from them.
struct AccessPatterns {
  std::vector<ArrayPattern> allocations;
  std::vector<ArrayPattern> tiles;
  std::map<uint32_t, sim::TracedRequest> atomics;  ///< The first atomic of each warp.
  std::vector<float> mask;                         ///< A stencil's weights, in memory order.
  bool multiplies = false;
};

AccessPatterns find_patterns(const BlockAnalysis& analysis, const std::stop_token& stop);

}  // namespace warpscope
