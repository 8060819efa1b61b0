#pragma once

#include "lesson/slide.h"

namespace warpscope::web {

/// The text of a picture, for screen readers.
struct Caption {
  std::string title;
  std::string text;
};

/// The slide's caption, and then one for each view with the text above and below its picture.
std::vector<Caption> captions_of(const Figure& figure, const SlideParts& parts);

}  // namespace warpscope::web
