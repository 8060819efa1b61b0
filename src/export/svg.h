#pragma once

#include <string>

#include "draw/figure.h"

namespace warpscope {

/// Returns an SVG file whose text can be edited. The same figure always gives the same bytes.
std::string to_svg(const Figure& figure, const Fonts& fonts);

}  // namespace warpscope
