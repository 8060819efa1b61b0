#pragma once

#include <string>

#include "export/shapes.h"

namespace warpscope {

/// The bytes of a PNG file. It needs neither a display nor OpenGL.
std::string to_png(const Figure& figure, const Fonts& fonts);
Bitmap to_bitmap(const Figure& figure, const Fonts& fonts);

}  // namespace warpscope
