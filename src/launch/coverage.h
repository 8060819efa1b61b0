#pragma once

#include "base/dim3.h"
#include "data/array.h"

namespace warpscope {

/// Says which elements of one array each block and each thread is responsible for. The views use
/// it to draw the grid over that array.
struct Coverage {
  size_t allocation = 0;
  uint64_t rows = 0;
  uint64_t columns = 0;
  Dim3 block;
  bool x_runs_down = false;
  Cell per_thread{1, 1};

  bool has_thread_per_element() const { return per_thread == Cell{1, 1}; }
  uint64_t block_rows() const { return (x_runs_down ? block.x : block.y) * per_thread.row; }
  uint64_t block_columns() const { return (x_runs_down ? block.y : block.x) * per_thread.column; }
  /// The thread's element, which may lie outside the array. If a thread has several elements, only
  /// a trace knows them, and cell_of and thread_of are right only for a block's first thread.
  Cell cell_of(Dim3 block_index, Dim3 thread) const;
  bool contains(Cell cell) const { return cell.row < rows && cell.column < columns; }
  Dim3 block_of(Cell cell) const;
  Dim3 thread_of(Cell cell) const;

  bool operator==(const Coverage&) const = default;
};

}  // namespace warpscope
