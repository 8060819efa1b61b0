#pragma once

#include <string>

#include "export/shapes.h"

namespace warpscope {

/// Returns the bytes of a PNG file. Rendering needs neither a display nor OpenGL.
std::string to_png(const Figure& figure, const Fonts& fonts);
Bitmap to_bitmap(const Figure& figure, const Fonts& fonts);

}  // namespace warpscope
