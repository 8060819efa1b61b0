#pragma once

#include "lesson/lesson.h"

namespace warpscope {

/// A slide as the lecturer has typed it into the window's form.
struct NewSlide {
  std::string title;
  std::string text;
  std::string notes;
  std::optional<Arrangement> shown;
};

/// Adds a step to the end of a lesson file, and creates the file if necessary. If the lesson would
/// not open afterwards, this fails and changes nothing. Returns the number of steps.
size_t append_slide(Resources& resources, const fs::path& file, const NewSlide& slide);

}  // namespace warpscope
