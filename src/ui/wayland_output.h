#pragma once

#include <vector>

struct wl_buffer;
struct wl_compositor;
struct wl_display;
struct wl_output;
struct wl_shm;
struct wl_subcompositor;
struct wl_subsurface;
struct wl_surface;

namespace warpscope::ui {

/// Knows which monitor a Wayland window is on.
///
/// Wayland tells no window its position, only which outputs a surface has entered, and GLFW keeps
/// that to itself. So this puts a surface of one clear pixel in the window's middle, and listens.
/// It must not outlive the window.
class WaylandOutput {
 public:
  WaylandOutput(wl_display* display, wl_surface* window);
  WaylandOutput(const WaylandOutput&) = delete;
  WaylandOutput& operator=(const WaylandOutput&) = delete;
  ~WaylandOutput();

  /// Keeps the pixel in the middle of a window of this size, from the window's next frame on.
  void follow_size(int width, int height);
  /// Null until the compositor has named an output.
  wl_output* current() const { return entered_.empty() ? nullptr : entered_.back(); }

 private:
  void find_globals(wl_display* display);

  wl_compositor* compositor_ = nullptr;
  wl_subcompositor* subcompositor_ = nullptr;
  wl_shm* memory_ = nullptr;
  wl_buffer* pixel_ = nullptr;
  wl_surface* surface_ = nullptr;
  wl_subsurface* placement_ = nullptr;
  std::vector<wl_output*> entered_;
};

}  // namespace warpscope::ui
