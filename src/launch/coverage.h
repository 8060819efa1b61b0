#pragma once

#include "base/dim3.h"
#include "data/array.h"

namespace warpscope {

/// How the blocks lie over the array whose elements their threads share out.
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
  /// It may lie outside the array. Where a thread has several elements, only the trace knows which:
  /// this and thread_of are then right for a block's first thread alone.
  Cell cell_of(Dim3 block_index, Dim3 thread) const;
  bool contains(Cell cell) const { return cell.row < rows && cell.column < columns; }
  Dim3 block_of(Cell cell) const;
  Dim3 thread_of(Cell cell) const;

  bool operator==(const Coverage&) const = default;
};

}  // namespace warpscope
