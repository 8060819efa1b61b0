#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "draw/figure.h"

/// These functions prepare shapes and text in ways that all file writers share.
namespace warpscope {

/// Converts a heat map to a bitmap. If `enlarged` is set, each sample becomes as many pixels as it
/// covers in the figure, because other programs blur a bitmap that they stretch.
Bitmap bitmap_of(const HeatMap& map, bool enlarged);
/// Returns a colour bar as vector boxes, since it shows no data and need not be a bitmap. The
/// result is empty for any other heat map.
std::vector<Box> colour_bar_boxes(const HeatMap& map);

/// Returns the text as valid UTF-8 without control characters. File names and source code may
/// contain anything.
std::string printable(std::string_view text);
/// Returns printable(text), escaped for use as the content of an XML element.
std::string xml_escaped(std::string_view text);

}  // namespace warpscope
