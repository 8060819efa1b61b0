#pragma once

#include <optional>

#include "analysis/access_patterns.h"
#include "analysis/emulation.h"
#include "analysis/shared_types.h"
#include "base/message.h"
#include "sim/trace/history.h"

namespace warpscope {

/// An array in shared memory, with its shape from the compiler's debug information.
struct Tile {
  std::string name;
  ptx::SourceType element;
  uint64_t offset = 0;
  uint64_t count = 0;
  uint64_t columns = 0;              ///< as `count` where it has one dimension
  std::vector<std::string> members;  ///< see Allocation::members

  uint64_t bytes() const { return count * element.bytes; }
  /// "tile[3][4]"
  std::string element_name(uint64_t index) const;
};

std::vector<Tile> find_tiles(const sim::DeviceLaunch& launch, const SharedTypes& types);

/// An element of one of the kernel's arrays.
struct Element {
  size_t allocation;
  Cell cell;
};

/// Global loads for each element that is stored, counted in the emulator.
struct LoadCount {
  std::string kernel;
  double per_element;
};

struct BlockRequest {
  Dim3 block;
  bool as_written = false;
  sim::WarpOrder order = sim::WarpOrder::in_turn;

  bool operator==(const BlockRequest&) const = default;
};

/// One block, traced from start to end.
struct BlockAnalysis {
  BlockRequest request;
  std::shared_ptr<const Launch> launch;
  LoadedLaunch loaded;
  sim::BlockTrace trace;
  std::vector<Tile> tiles;
  std::vector<LoadCount> loads;  ///< this kernel's, then its rival's
  /// Where a thread has several elements: the thread that stores each of the block's, row by row.
  std::vector<std::optional<uint16_t>> owners;
  AccessPatterns patterns;

  bool has_tensor_code() const { return !trace.launch().program->products.empty(); }
  std::optional<Element> element_at(uint64_t address) const;
  uint64_t address_of(const Element& element) const;
  const Tile* tile_at(uint64_t offset) const;
  /// "A[3][4]" or "tile[2][0]"
  Message name_of(sim::Location location) const;
  /// "A" or "tile"
  Message array_name(sim::Location location) const;
};

/// `rival`, which may be null, covers the same array, and has its loads counted for comparison.
BlockAnalysis analyse_block(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                            const BlockRequest& request, const Launch* rival,
                            const std::stop_token& stop);

/// The line that wastes most by `waste`; 0 if none wastes anything.
int line_with_most(const sim::BlockTrace& trace,
                   const std::function<double(const sim::Counters&)>& waste);
/// Needless sectors, conflicts, and whole instructions' worth of idle lanes, added up.
double all_waste(const sim::Counters& counters);

}  // namespace warpscope
