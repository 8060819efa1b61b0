#include "export/cairo_painter.h"

#include <cairo-ft.h>

#include <algorithm>
#include <numbers>

#include "draw/free_type.h"

namespace warpscope {
namespace {

/// Cairo may keep a font in its cache for longer than any picture, so the font owns its bytes.
FontFace make_font_face(const std::string& bytes) {
  struct Holder {
    std::string bytes;
    OpenFace face{bytes};
  };
  static constexpr cairo_user_data_key_t key{};
  auto holder = std::make_unique<Holder>(bytes);
  FontFace face(cairo_ft_font_face_create_for_ft_face(holder->face.get(), FT_LOAD_NO_HINTING));
  cairo_font_face_set_user_data(face.get(), &key, holder.release(),
                                [](void* held) { delete static_cast<Holder*>(held); });
  return face;
}

/// Premultiplies a pixel's colour by its alpha, as Cairo requires.
uint32_t premultiplied(uint32_t pixel) {
  uint32_t product = pixel & 0xff000000U;
  for (const int shift : {0, 8, 16})
    product |= ((pixel >> shift) & 0xff) * (pixel >> 24) / 255 << shift;
  return product;
}

class Painter {
 public:
  Painter(cairo_surface_t* surface, const std::vector<FontFace>& faces, double scale,
          bool is_vector)
      : faces_(faces), is_vector_(is_vector), owner_(cairo_create(surface)), cairo_(owner_.get()) {
    cairo_scale(cairo_, scale, scale);
    const Owned<cairo_font_options_t, cairo_font_options_destroy> options(
        cairo_font_options_create());
    cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(cairo_, options.get());
    cairo_set_line_join(cairo_, CAIRO_LINE_JOIN_ROUND);
  }

  void operator()(const Box& box) {
    box.radius > 0 ? rounded_path(box.rect, std::min({box.radius, box.rect.w / 2, box.rect.h / 2}))
                   : snapped_path(box.rect);
    box.stroke_width > 0 ? stroke(box.stroke, box.stroke_width) : fill(box.fill);
  }

  void operator()(const Line& line) {
    for (const Point& point : line.points) cairo_line_to(cairo_, point.x, point.y);
    line.width > 0 ? stroke(line.colour, line.width) : fill(line.colour);
  }

  void operator()(const Text& text) {
    use(text.colour);
    cairo_set_font_face(cairo_, faces_[static_cast<size_t>(text.font)].get());
    cairo_set_font_size(cairo_, text.size);
    cairo_move_to(cairo_, text.baseline.x, text.baseline.y);
    cairo_show_text(cairo_, printable(text.text).c_str());
    cairo_new_path(cairo_);
  }

  void operator()(const HeatMap& map) {
    if (const std::vector<Box> boxes = colour_bar_boxes(map); is_vector_ && !boxes.empty()) {
      for (const Box& box : boxes) (*this)(box);
      return;
    }
    fill_with(map.rect, bitmap_of(map, is_vector_), CAIRO_FILTER_NEAREST);
  }

  void operator()(const Image& image) {
    Bitmap bitmap = *image.bitmap;
    std::ranges::transform(bitmap.pixels, bitmap.pixels.begin(), premultiplied);
    fill_with(image.rect, std::move(bitmap), CAIRO_FILTER_GOOD);
  }

  void operator()(const Clip& clip) {
    cairo_reset_clip(cairo_);
    if (!clip.rect) return;
    snapped_path(*clip.rect);
    cairo_clip(cairo_);
  }

 private:
  void fill_with(const Rect& rect, Bitmap bitmap, cairo_filter_t filter) {
    const Surface samples = surface_over(bitmap);
    cairo_save(cairo_);
    snapped_path(rect);
    cairo_translate(cairo_, rect.x, rect.y);
    cairo_scale(cairo_, rect.w / bitmap.width, rect.h / bitmap.height);
    cairo_set_source_surface(cairo_, samples.get(), 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo_), filter);
    if (!is_vector_) cairo_pattern_set_extend(cairo_get_source(cairo_), CAIRO_EXTEND_PAD);
    cairo_fill(cairo_);
    cairo_restore(cairo_);
  }

  void use(Colour colour) {
    cairo_set_source_rgba(cairo_, colour.r / 255.0, colour.g / 255.0, colour.b / 255.0,
                          colour.a / 255.0);
  }

  void fill(Colour colour) {
    use(colour);
    cairo_fill(cairo_);
  }

  void stroke(Colour colour, double width) {
    use(colour);
    cairo_set_line_width(cairo_, width);
    cairo_stroke(cairo_);
  }

  void snapped_path(const Rect& rect) {
    const Rect whole = rect.snapped();
    cairo_rectangle(cairo_, whole.x, whole.y, whole.w, whole.h);
  }

  void rounded_path(const Rect& rect, double radius) {
    const Rect inner = rect.inset(radius);
    double angle = 0;
    for (const Point corner : {inner.at(1, 1), inner.at(0, 1), inner.at(0, 0), inner.at(1, 0)}) {
      cairo_arc(cairo_, corner.x, corner.y, radius, angle, angle + std::numbers::pi / 2);
      angle += std::numbers::pi / 2;
    }
    cairo_close_path(cairo_);
  }

  const std::vector<FontFace>& faces_;
  bool is_vector_;
  Owned<cairo_t, cairo_destroy> owner_;
  cairo_t* cairo_;
};

}  // namespace

Surface surface_over(Bitmap& bitmap) {
  return Surface(cairo_image_surface_create_for_data(
      reinterpret_cast<unsigned char*>(bitmap.pixels.data()), CAIRO_FORMAT_ARGB32, bitmap.width,
      bitmap.height, 4 * bitmap.width));
}

std::vector<FontFace> make_font_faces(const Fonts& fonts) {
  std::vector<FontFace> faces;
  faces.reserve(all_fonts.size());
  for (const Font font : all_fonts) faces.push_back(make_font_face(fonts.file_bytes(font)));
  return faces;
}

void paint(const Surface& surface, const Figure& figure, const std::vector<FontFace>& faces,
           double scale) {
  Painter painter(surface.get(), faces, scale,
                  cairo_surface_get_type(surface.get()) != CAIRO_SURFACE_TYPE_IMAGE);
  for (const Primitive& shape : figure.shapes) std::visit(painter, shape);
  cairo_surface_flush(surface.get());
}

}  // namespace warpscope
