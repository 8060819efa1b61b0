#pragma once

#include "lesson/prose.h"

namespace warpscope {

struct Markdown {
  Prose prose;
  std::vector<std::string> pictures;  ///< The files that the text names with ![](…).
};

/// Parses the subset of Markdown that docs/scenes-and-lessons.md lists, including formulas. Unlike
/// standard Markdown, it leaves code such as __shared__ and a*b*c unchanged.
Markdown parse_markdown(std::string_view text);

}  // namespace warpscope
