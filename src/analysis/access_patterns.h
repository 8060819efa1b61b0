#pragma once

#include <set>

#include "sim/trace/block_trace.h"

namespace warpscope {

struct BlockAnalysis;

/// Each thread reads the cells around one of its own, and so some that its neighbours read too.
struct Stencil {
  std::vector<int64_t> window;               ///< offsets from a thread's own cell, ascending
  std::vector<std::vector<uint64_t>> reads;  ///< by thread; fewer at an edge
  std::set<uint64_t> interior;               ///< the threads' own cells
  std::set<uint64_t> halo;                   ///< the others that are read
};

/// How a block goes through one array, in elements.
struct ArrayPattern {
  uint64_t columns = 0;  ///< as declared, else as the accesses show; 0 for a mere row
  uint64_t first_read_at = UINT64_MAX;               ///< a position in the trace
  std::vector<std::optional<uint64_t>> first_reads;  ///< by thread
  int64_t step = 0;  ///< from most threads' first read to their second
  std::optional<Stencil> stencil;
  /// By warp: a request whose lanes go down a column.
  std::map<uint32_t, sim::TracedRequest> column_requests;

  bool is_only_written() const { return first_read_at == UINT64_MAX; }
};

/// What the start of a block's run shows about the shape of its work.
struct AccessPatterns {
  std::vector<ArrayPattern> allocations;
  std::vector<ArrayPattern> tiles;
  std::map<uint32_t, sim::TracedRequest> atomics;  ///< by warp: its first
  std::vector<float> mask;                         ///< a stencil's weights, as they lie in memory
  bool multiplies = false;
};

AccessPatterns find_patterns(const BlockAnalysis& analysis, const std::stop_token& stop);

}  // namespace warpscope
