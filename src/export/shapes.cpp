#include "export/shapes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"

namespace warpscope {
namespace {

double share_at(const HeatMap& map, int column, int row) {
  return (map.sample(column, row) - map.least) / (map.most - map.least);
}

bool is_printable(char32_t character, size_t bytes) {
  const size_t shortest = character < 0x80      ? 1
                          : character < 0x800   ? 2
                          : character < 0x10000 ? 3
                                                : 4;
  const auto within = [&](char32_t first, char32_t last) {
    return character >= first && character <= last;
  };
  return bytes == shortest && within(' ', 0x10ffff) && !within(0x7f, 0x9f) &&
         !within(0xd800, 0xdfff) && !within(0xfdd0, 0xfdef) && (character & 0xfffe) != 0xfffe;
}

}  // namespace

Bitmap bitmap_of(const HeatMap& map, bool enlarged) {
  std::array<uint32_t, 256> palette{};
  for (size_t i = 0; i < palette.size(); ++i) {
    const Colour colour = colour_at(map.map, static_cast<double>(i) / 255);
    palette[i] = 0xff000000U | colour.r << 16 | colour.g << 8 | colour.b;
  }
  const auto repeats = [&](double pixels, int samples) {
    return enlarged ? std::max(static_cast<int>(std::min(pixels, 2048.0) / samples), 1) : 1;
  };
  const int across = repeats(map.rect.w, map.columns);
  const int down = repeats(map.rect.h, map.rows);
  Bitmap bitmap(map.columns * across, map.rows * down);
  auto pixel = bitmap.pixels.begin();
  for (int row = 0; row < map.rows; ++row) {
    for (int column = 0; column < map.columns; ++column) {
      const double share = share_at(map, column, row);
      pixel = std::fill_n(
          pixel, across,
          std::isnan(share)
              ? 0
              : palette[static_cast<int>(std::rint(255 * std::clamp(share, 0.0, 1.0)))]);
    }
    for (int copy = 1; copy < down; ++copy) pixel = std::copy(pixel - bitmap.width, pixel, pixel);
  }
  return bitmap;
}

std::vector<Box> colour_bar_boxes(const HeatMap& map) {
  if (map.data || map.columns > 1) return {};
  std::vector<Box> boxes;
  for (int row = 0; row < map.rows; ++row) {
    const double share = share_at(map, 0, row);
    if (std::isnan(share)) return {};
    // Each box extends under the next one, so that no seam appears between them.
    const double top = map.rect.h * row / map.rows;
    const double height = std::min(map.rect.h / map.rows + 2, map.rect.h - top);
    boxes.push_back(
        {{map.rect.x, map.rect.y + top, map.rect.w, height}, colour_at(map.map, share)});
  }
  return boxes;
}

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::string_view before = text;
    const auto character = take_character(text);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    out += character == '\t'                                     ? " "
           : character && is_printable(*character, bytes.size()) ? bytes
                                                                 : "?";
  }
  return out;
}

std::string xml_escaped(std::string_view text) {
  return replace_all(replace_all(replace_all(printable(text), "&", "&amp;"), "<", "&lt;"), ">",
                     "&gt;");
}

}  // namespace warpscope
