#pragma once

#include "data/array.h"
#include "data/zoom.h"
#include "draw/canvas.h"

namespace warpscope {

/// Maps the rows and columns of a matrix to a rectangle on screen. When the user has zoomed in,
/// only some of the cells lie inside the rectangle.
struct Lattice {
  Rect area;
  uint64_t rows = 1;
  uint64_t columns = 1;
  Rect window;  ///< The part that is shown, measured in cells.

  Lattice() = default;
  /// The cells fill all of `on`.
  Lattice(const Rect& on, uint64_t row_count, uint64_t column_count, const Zoom& zoom = {});
  /// Centres the matrix in `room`, with square cells of at most `largest_cell` pixels. A very flat
  /// or very tall matrix is stretched, so that it stays visible.
  static Lattice fitted(const Rect& room, uint64_t rows, uint64_t columns, double largest_cell,
                        const Zoom& zoom = {});

  /// The same matrix on the rectangle `on`, which `count` cells starting at `first` fill.
  Lattice magnified(const Rect& on, Cell first, Cell count) const;

  double cell_width() const { return area.w / window.w; }
  double cell_height() const { return area.h / window.h; }
  double cell_size() const { return std::min(cell_width(), cell_height()); }
  Rect rect_of(Cell first, uint64_t row_count = 1, uint64_t column_count = 1) const;
  /// The visible part of rect_of() for the same cells.
  Rect shown_part(Cell first, uint64_t row_count = 1, uint64_t column_count = 1) const {
    return rect_of(first, row_count, column_count).within(area);
  }
  bool shows_all_of(Cell cell) const {
    const Rect part = shown_part(cell);
    return part.w > 0.95 * cell_width() && part.h > 0.95 * cell_height();
  }
  Cell cell_at(Point point) const;
  /// The first cell that is shown, and one past the last.
  Cell first_shown() const;
  Cell end_shown() const;

  /// Draws a line after every so many rows and columns. Returns false, and draws nothing, if the
  /// lines would run together.
  bool draw_rules(Canvas& canvas, Colour colour, uint64_t every_rows = 1,
                  uint64_t every_columns = 1, double weight = 1) const;
  /// Calls `draw(cell, rect)` for each cell that is shown.
  template <class Draw>
  void for_each_shown(Draw draw) const {
    const Cell first = first_shown();
    const Cell end = end_shown();
    for (uint64_t row = first.row; row < end.row; ++row) {
      for (uint64_t column = first.column; column < end.column; ++column)
        draw(Cell{row, column}, rect_of({row, column}));
    }
  }
  /// Lets the wheel zoom in until a cell is comfortably large. `part` is as for Panel::zoom.
  void allow_zoom(Canvas& canvas, std::string_view part = {}) const;
};

/// The number of columns, a power of two, in which `count` cells come out largest in `room`.
uint64_t best_columns(uint64_t count, const Rect& room);

}  // namespace warpscope
