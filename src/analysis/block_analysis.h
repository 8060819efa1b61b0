#pragma once

#include <optional>

#include "analysis/access_patterns.h"
#include "analysis/emulation.h"
#include "analysis/shared_types.h"
#include "base/message.h"
#include "sim/trace/history.h"

// The `analysis` library runs a launch in the emulator, and turns what happens into results that
// the views and commands can show.
//
// - emulate() runs the grid, or a sample of it, and returns an Outcome. A Verification compares
//   that output with a reference computed on the CPU.
// - analyse_block() records the trace of one block. The resulting BlockAnalysis names the arrays
//   and tiles behind addresses, and an Inspection describes one warp at one position in the trace.
// - follow_flow() finds the values from which each value of a block was computed.
// - check() looks for bugs, such as race conditions, and writes a Report on each.
//
// Each of them starts from a LoadedLaunch, which is a launch set up on its own emulated device.

namespace warpscope {

/// An array in shared memory, with its shape from the compiler's debug information.
struct Tile {
  std::string name;
  ptx::SourceType element;
  uint64_t offset = 0;
  uint64_t count = 0;
  uint64_t columns = 0;              ///< Equal to `count` for a one-dimensional array.
  std::vector<std::string> members;  ///< See Allocation::members.

  uint64_t bytes() const { return count * element.bytes; }
  /// Returns a name such as "tile[3][4]".
  std::string element_name(uint64_t index) const;
};

std::vector<Tile> find_tiles(const sim::DeviceLaunch& launch, const SharedTypes& types);

/// An element of one of the kernel's arrays.
struct Element {
  size_t allocation;
  Cell cell;
};

/// The global loads that a kernel makes per stored element, as counted in the emulator.
struct LoadCount {
  std::string kernel;
  double per_element;
};

/// Which block to trace, whether to use the unoptimized build, and in which order its warps run.
struct BlockRequest {
  Dim3 block;
  bool as_written = false;
  sim::WarpOrder order = sim::WarpOrder::in_turn;

  bool operator==(const BlockRequest&) const = default;
};

/// The trace of one block from start to end, together with what is derived from it: the shared
/// tiles, the access patterns, and the names of the elements behind addresses.
struct BlockAnalysis {
  BlockRequest request;
  std::shared_ptr<const Launch> launch;
  LoadedLaunch loaded;
  sim::BlockTrace trace;
  std::vector<Tile> tiles;
  /// This kernel's count, followed by that of the kernel it is compared with.
  std::vector<LoadCount> loads;
  /// The thread that stores each element of the block's output tile, in row-major order. It is
  /// empty unless each thread computes several elements.
  std::vector<std::optional<uint16_t>> owners;
  AccessPatterns patterns;

  bool has_tensor_code() const { return !trace.launch().program->products.empty(); }
  std::optional<Element> element_at(uint64_t address) const;
  uint64_t address_of(const Element& element) const;
  const Tile* tile_at(uint64_t offset) const;
  /// Returns an element's name, such as "A[3][4]" or "tile[2][0]".
  Message name_of(sim::Location location) const;
  /// Returns an array's name, such as "A" or "tile".
  Message array_name(sim::Location location) const;
};

/// Traces one block. If `baseline` is not null, it is a launch that covers the same array, and its
/// loads are counted for comparison.
BlockAnalysis analyse_block(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                            const BlockRequest& request, const Launch* baseline,
                            const std::stop_token& stop);

/// Returns the source line for which `waste` is largest, or 0 if no line wastes anything.
int line_with_most(const sim::BlockTrace& trace,
                   const std::function<double(const sim::Counters&)>& waste);
/// Returns the sum of the excess sectors, the bank conflicts, and the inactive lanes in units of
/// whole warp instructions.
double all_waste(const sim::Counters& counters);

}  // namespace warpscope
