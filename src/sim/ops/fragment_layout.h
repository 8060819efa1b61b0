#pragma once

namespace warpscope::sim {

/// Which element of a matrix each lane's registers hold, as on GPUs from Ampere on.
///
/// The matrix is cut into tiles of eight lines. Four lanes share a line, each with neighbouring
/// elements, and the tiles follow each other across the lines first.
struct FragmentLayout {
  struct Element {
    int row;
    int column;
  };

  int rows = 0;
  int columns = 0;
  int element_bytes = 4;
  int lane_elements = 1;  ///< The elements that a lane has of each tile.
  bool lines_are_rows = true;

  constexpr int lines() const { return lines_are_rows ? rows : columns; }
  constexpr int line_length() const { return lines_are_rows ? columns : rows; }
  constexpr bool is_whole_tiles() const {
    return lines() % 8 == 0 && line_length() % (4 * lane_elements) == 0;
  }
  constexpr int elements_in_a_register() const { return 4 / element_bytes; }
  /// A fragment may have more registers than this, which then repeat these.
  constexpr int registers() const { return rows * columns / 32 / elements_in_a_register(); }

  constexpr Element element(int reg, int lane, int part) const {
    const int index = reg % registers() * elements_in_a_register() + part;
    const int tile = index / lane_elements;
    const int line = tile % (lines() / 8) * 8 + lane / 4;
    const int along = (tile / (lines() / 8) * 4 + lane % 4) * lane_elements + index % lane_elements;
    return lines_are_rows ? Element{line, along} : Element{along, line};
  }
};

}  // namespace warpscope::sim
