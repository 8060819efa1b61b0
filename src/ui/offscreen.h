#pragma once

#include <cstdint>
#include <string>

namespace warpscope::ui {

/// A current OpenGL context with a frame buffer and no display, on an NVIDIA GPU if there is one.
/// GLFW cannot make such a context with NVIDIA's driver, so this class calls EGL itself.
class Offscreen {
 public:
  Offscreen(int width, int height);
  Offscreen(const Offscreen&) = delete;
  Offscreen& operator=(const Offscreen&) = delete;
  ~Offscreen();

  /// The colour, as 0xRRGGBB, at `x` from the left and `y` from the top.
  uint32_t pixel(int x, int y) const;

 private:
  bool start_on(void* device);

  int height_;
  void* display_ = nullptr;
  void* context_ = nullptr;
};

/// The name of the GPU or software renderer behind the current context.
std::string renderer_name();
/// Waits until all drawing is done.
void finish_drawing();

}  // namespace warpscope::ui
