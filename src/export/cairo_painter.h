#pragma once

#include <cairo.h>

#include <memory>
#include <vector>

#include "export/shapes.h"

/// These functions paint figures with Cairo, for PNG and PDF files.
namespace warpscope {

template <class Handle, void (*destroy)(Handle*)>
using Owned = std::unique_ptr<Handle, std::integral_constant<void (*)(Handle*), destroy>>;
using Surface = Owned<cairo_surface_t, cairo_surface_destroy>;
using FontFace = Owned<cairo_font_face_t, cairo_font_face_destroy>;

/// Returns a surface that draws into `bitmap`, which must outlive the surface.
Surface surface_over(Bitmap& bitmap);
/// Returns one face for each Font. The pages of a PDF that use the same faces share their embedded
/// fonts.
std::vector<FontFace> make_font_faces(const Fonts& fonts);
void paint(const Surface& surface, const Figure& figure, const std::vector<FontFace>& faces,
           double scale);

}  // namespace warpscope
