#pragma once

#include "views/view.h"

namespace warpscope {

/// One register that ldmatrix filled, with the name and colour under which it is shown.
struct ShownLoad {
  LoadedMatrix matrix;
  std::string register_name;
  Colour colour;
};

/// Draws the eight rows that ldmatrix read for one register, both in their tile and in the banks,
/// with and without a swizzle.
void draw_loaded_rows(Panel& panel, const TensorStep& step, const ShownLoad& load, Rect room);

}  // namespace warpscope
