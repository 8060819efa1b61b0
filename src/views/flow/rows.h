#pragma once

#include "draw/lattice.h"
#include "views/view.h"

namespace warpscope {

/// The layout of a data flow's strips. Each strip gets one row, and time runs downwards.
class FlowRows {
 public:
  struct Row {
    uint32_t round;
    uint32_t strip;
    Lattice cells;
  };

  /// If not all rows fit, the rows around round `current` are shown.
  FlowRows(const Canvas& canvas, const DataFlow& flow, const Rect& room, uint32_t current,
           const Zoom& zoom);

  const std::vector<Row>& rows() const { return rows_; }
  double pitch() const { return pitch_; }
  /// Returns the lattice of the longest strip, spread over the whole area.
  const Lattice& longest() const { return longest_; }
  /// Returns a cell's rectangle, or nothing if its row is not shown. Under zoom, the rectangle may
  /// lie to the left or right of the area.
  std::optional<Rect> cell_at(FlowPlace place) const;

 private:
  std::vector<Row> rows_;
  Lattice longest_;
  double pitch_ = 0;
};

}  // namespace warpscope
