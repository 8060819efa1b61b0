#pragma once

#include "analysis/block_analysis.h"

/// Which cells each value of one block was made from.
namespace warpscope {

/// Something whose cells lie in a row.
struct FlowArray {
  enum class Kind : uint8_t { global, shared, lanes };  ///< lanes hold what they shuffle

  Kind kind = Kind::global;
  Tile cells;                        ///< a global one's offset is its address
  std::optional<size_t> allocation;  ///< none for a module's variable
};

struct FlowPlace {
  uint32_t round = 0;
  uint32_t strip = 0;
  uint32_t column = 0;
};

/// An arrow to a value from one that it was made from.
struct FlowArrow {
  enum class Kind : uint8_t {
    read,
    compared,   ///< it only decided whether the cell changes
    unordered,  ///< another warp wrote it, and no barrier came between
    missed,     ///< another warp wrote it after the read, and no barrier came between
  };

  uint32_t from = 0;
  uint16_t thread = 0;
  Kind kind = Kind::read;
  FlowPlace start;  ///< the latest place that shows the value

  bool is_race() const { return kind >= Kind::unordered; }
};

/// What one cell holds from one write to the next.
struct FlowValue {
  enum class Kind : uint8_t { input, unwritten, written, kept };  ///< kept after a comparison

  Kind kind = Kind::written;
  uint32_t array = 0;
  uint64_t index = 0;
  std::optional<double> number;
  uint16_t thread = 0;
  int line = 0;
  uint32_t barriers = 0;  ///< that had opened before it
  uint32_t depth = 0;     ///< the longest chain of writes since the last of those that leads to it
  std::vector<FlowArrow> arrows;
  bool is_used = false;  ///< it ends up in global memory
  FlowPlace place;       ///< an unwritten one has none
};

/// The part of an array that a round shows.
struct FlowStrip {
  struct Column {
    uint64_t index = 0;
    std::optional<uint32_t> value;  ///< from this round, or still from an earlier one
  };

  uint32_t array = 0;
  std::vector<Column> columns;
};

/// Writes that do not depend on each other, with no barrier among them; or the inputs to some.
struct FlowRound {
  uint32_t barriers = 0;
  std::vector<uint32_t> values;
  std::vector<FlowStrip> strips;
  std::vector<LaneMask> workers;  ///< by warp; empty for inputs
  size_t arrows = 0;
};

struct DataFlow {
  std::shared_ptr<const Launch> launch;
  Dim3 block;
  std::vector<FlowArray> arrays;
  std::vector<FlowValue> values;
  std::vector<FlowRound> rounds;
  bool is_complete = true;  ///< else it ends at a limit, a fault or the tensor cores
  bool leaves_arrays_out = false;
  size_t races = 0;  ///< arrows that are unordered or missed
  /// Rounds in which threads build on what others have written, each from a few cells.
  size_t exchanges = 0;

  /// It is a tree, a ladder or a network, which one moment's tiles cannot show.
  bool has_structure() const { return exchanges > 1 || (exchanges > 0 && races > 0); }

  /// By value: whether `value` is it, or was made from it.
  std::vector<bool> ancestors_of(uint32_t value) const;
};

/// Runs one block of the optimised code, each warp for as long as it can.
DataFlow follow_flow(Compiler& compiler, const std::shared_ptr<const Launch>& launch, Dim3 block,
                     const std::stop_token& stop);

/// Gives a flow that has its values and their arrows all the rest.
void sort_into_rounds(DataFlow& flow);

}  // namespace warpscope
