#pragma once

#include <string>

#include "base/job.h"

namespace warpscope::ui {

/// Offers a picture to other programs, until another is copied or this object is destroyed. GLFW's
/// own clipboard takes only text.
class Clipboard {
 public:
  explicit Clipboard(Executor& executor) : serving_(executor) {}

  void offer_png(std::string png);

 private:
  Job serving_;
};

}  // namespace warpscope::ui
