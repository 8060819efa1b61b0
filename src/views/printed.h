#pragma once

#include "draw/canvas.h"

namespace warpscope {

/// Draws as many of the first lines of a kernel's output as fit, and says how many more there are.
void draw_printed(Canvas& canvas, std::string_view printed, Rect room);

}  // namespace warpscope
