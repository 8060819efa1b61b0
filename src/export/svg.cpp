#include "export/svg.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "export/png.h"
#include "platform/base64.h"

namespace warpscope {
namespace {

constexpr std::string_view sans = "Inter, Arial, Helvetica, 'Liberation Sans', sans-serif";
// LibreOffice tries only the first font in the list, so that font is one that it ships with.
constexpr std::string_view mono =
    "'DejaVu Sans Mono', 'Source Code Pro', Menlo, 'Courier New', monospace";

constexpr std::string_view symbols = "'DejaVu Sans', 'Cambria Math', 'Apple Symbols', sans-serif";

double hundredths(double value) {
  return std::isfinite(value) ? std::round(value * 100) / 100 + 0.0 : 0;
}

std::string place(const Rect& rect) {
  return fmt::format(R"(x="{}" y="{}" width="{}" height="{}")", hundredths(rect.x),
                     hundredths(rect.y), hundredths(rect.w), hundredths(rect.h));
}

std::string paint(std::string_view property, Colour colour) {
  std::string text =
      fmt::format(R"({}="#{:02x}{:02x}{:02x}")", property, colour.r, colour.g, colour.b);
  if (colour.a < 255)
    text += fmt::format(R"( {}-opacity="{}")", property, hundredths(colour.a / 255.0));
  return text;
}

std::string stroke(Colour colour, double width) {
  return fmt::format(R"(fill="none" {} stroke-width="{}")", paint("stroke", colour),
                     hundredths(width));
}

std::string_view family_of(Font font) {
  return font == Font::mono ? mono : font == Font::symbols ? symbols : sans;
}

class Writer {
 public:
  Writer(std::string& out, const Fonts& fonts) : out_(out), fonts_(fonts) {}

  void operator()(const Box& box) {
    const double radius = std::min({box.radius, box.rect.w / 2, box.rect.h / 2});
    out_ += fmt::format(
        "<rect {}{} {}/>\n", place(radius > 0 ? box.rect : box.rect.snapped()),
        radius > 0 ? fmt::format(R"( rx="{}")", hundredths(radius)) : "",
        box.stroke_width > 0 ? stroke(box.stroke, box.stroke_width) : paint("fill", box.fill));
  }

  void operator()(const Line& line) {
    out_ += line.width > 0 ? "<polyline points=\"" : "<polygon points=\"";
    for (const Point& point : line.points)
      out_ += fmt::format("{},{} ", hundredths(point.x), hundredths(point.y));
    out_ += fmt::format(
        "\" {}/>\n", line.width > 0 ? stroke(line.colour, line.width) : paint("fill", line.colour));
  }

  void operator()(const Text& text) { write_line({&text}); }

  /// Writes the parts of a line of text as one element, so that the line can be edited as a whole.
  void write_line(const std::vector<const Text*>& parts) {
    const Text& first = *parts.front();
    std::string content = xml_escaped(first.text);
    double length = fonts_.width(first.text, first.font, first.size);
    for (const Text* const part : std::span(parts).subspan(1)) {
      content += fmt::format(R"(<tspan font-family="{}" font-weight="{}" {}>{}</tspan>)",
                             family_of(part->font), part->font == Font::bold ? 600 : 400,
                             paint("fill", part->colour), xml_escaped(part->text));
      length += fonts_.width(part->text, part->font, part->size);
    }
    // Office programs do not reliably support style sheets or inherited fonts, so each element
    // names its font. The explicit length keeps text in a substitute font from running into its
    // neighbours.
    out_ += fmt::format(
        R"(<text x="{}" y="{}" font-family="{}" font-size="{}"{} {} )"
        R"(textLength="{}" lengthAdjust="spacingAndGlyphs" xml:space="preserve">{}</text>)"
        "\n",
        hundredths(first.baseline.x), hundredths(first.baseline.y), family_of(first.font),
        hundredths(first.size),
        first.font == Font::bold     ? R"( font-weight="600")"
        : first.font == Font::italic ? R"( font-style="italic")"
                                     : "",
        paint("fill", first.colour), hundredths(length), content);
  }

  void operator()(const HeatMap& map) {
    if (const std::vector<Box> boxes = colour_bar_boxes(map); !boxes.empty()) {
      for (const Box& box : boxes) (*this)(box);
      return;
    }
    out_ += fmt::format(R"(<image {} preserveAspectRatio="none" style="image-rendering:pixelated" )"
                        R"(xlink:href="data:image/png;base64,{}"/>)"
                        "\n",
                        place(map.rect), to_base64(to_png(bitmap_of(map, true))));
  }

  void operator()(const Image& image) {
    out_ += fmt::format(
        R"(<image {} preserveAspectRatio="none" xlink:href="data:image/png;base64,{}"/>)"
        "\n",
        place(image.rect), to_base64(to_png(*image.bitmap)));
  }

  void operator()(const Clip& clip) {
    if (is_clipping_) out_ += "</g>\n";
    is_clipping_ = clip.rect.has_value();
    if (!is_clipping_) return;
    out_ += fmt::format(
        "<clipPath id=\"clip{0}\"><rect {1}/></clipPath>\n<g clip-path=\"url(#clip{0})\">\n",
        ++clips_, place(clip.rect->snapped()));
  }

 private:
  std::string& out_;
  const Fonts& fonts_;
  bool is_clipping_ = false;
  int clips_ = 0;
};

}  // namespace

std::string to_svg(const Figure& figure, const Fonts& fonts) {
  std::string out = fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" version="1.1"
 width="{0}" height="{1}" viewBox="0 0 {0} {1}" stroke-linejoin="round"
 style="font-kerning:none;font-variant-ligatures:none">
)",
      figure.width, figure.height);
  Writer writer(out, fonts);
  for (size_t next = 0; next < figure.shapes.size();) {
    std::vector<const Text*> line;
    for (; next < figure.shapes.size(); ++next) {
      const auto* const text = std::get_if<Text>(&figure.shapes[next]);
      if (text == nullptr || (!line.empty() && !text->continues)) break;
      line.push_back(text);
    }
    line.empty() ? std::visit(writer, figure.shapes[next++]) : writer.write_line(line);
  }
  writer(Clip{});
  return out + "</svg>\n";
}

}  // namespace warpscope
