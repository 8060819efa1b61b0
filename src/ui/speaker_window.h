#pragma once

#include "app/speaker_screen.h"

struct GLFWwindow;

namespace warpscope::ui {

/// The second window, which shows the speaker's notes. It passes its keys to the main window. After
/// each call, the main window's OpenGL context is current again.
class SpeakerWindow {
 public:
  /// Opens the window on another monitor than `main`, if there is one and the desktop allows that.
  SpeakerWindow(GLFWwindow* main, const std::string& title);
  SpeakerWindow(const SpeakerWindow&) = delete;
  SpeakerWindow& operator=(const SpeakerWindow&) = delete;
  ~SpeakerWindow();

  bool is_closed() const;
  void show(SpeakerScreen& screen);

 private:
  void move_to_other_monitor();

  GLFWwindow* main_;
  GLFWwindow* handle_ = nullptr;
  unsigned texture_ = 0;
  std::shared_ptr<const Bitmap> shown_;
  bool is_damaged_ = true;
};

}  // namespace warpscope::ui
