#pragma once

#include <functional>

#include "base/error.h"

namespace warpscope {

/// A message for the status line, which may offer one button.
struct Notice {
  Message text;  ///< Empty when there is nothing to say.
  bool is_problem = false;
  Message button;  ///< The label of the button that runs `action`, or empty for no button.
  std::function<void()> action;
  bool is_about_editor = false;
};

/// Holds the latest notice. The parts of the app report their results and failures here.
class NoticeBoard {
 public:
  const Notice& latest() const { return latest_; }
  void tell(Notice notice) { latest_ = std::move(notice); }
  void report(const std::exception& problem) { latest_ = {message_of(problem), true}; }

  /// Clears the notice and runs `action`. If that throws, reports the error and returns false.
  bool attempt(const std::function<void()>& action) try {
    latest_ = {};
    action();
    return true;
  } catch (const std::exception& problem) {
    report(problem);
    return false;
  }

 private:
  Notice latest_;
};

}  // namespace warpscope
