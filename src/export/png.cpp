#include "export/png.h"

#include <algorithm>

#include "export/cairo_painter.h"

namespace warpscope {
namespace {

/// Undoes the premultiplication by alpha, which Cairo uses and PNG does not.
uint32_t unpremultiplied(uint32_t pixel) {
  const uint32_t alpha = pixel >> 24;
  if (alpha == 0 || alpha == 255) return pixel;
  uint32_t straight = alpha << 24;
  for (const int shift : {0, 8, 16}) straight |= ((pixel >> shift) & 0xff) * 255 / alpha << shift;
  return straight;
}

}  // namespace

Bitmap to_bitmap(const Figure& figure, const Fonts& fonts) {
  Bitmap bitmap(static_cast<int>(figure.width), static_cast<int>(figure.height));
  paint(surface_over(bitmap), figure, make_font_faces(fonts), 1);
  return bitmap;
}

std::string to_png(const Figure& figure, const Fonts& fonts) {
  Bitmap bitmap = to_bitmap(figure, fonts);
  std::ranges::transform(bitmap.pixels, bitmap.pixels.begin(), unpremultiplied);
  return to_png(bitmap);
}

}  // namespace warpscope
