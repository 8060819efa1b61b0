#pragma once

#include "app/actions.h"

namespace warpscope::ui {

/// Turns the mouse's clicks, drags and wheel on the picture into actions, and draws the pointer.
class MouseInput {
 public:
  explicit MouseInput(AppState& app) : app_(app) {}

  /// Acts on this frame's clicks, drags and wheel. `area` is the room that `figure` was drawn in.
  Hover follow(const Figure& figure, const Rect& area);
  /// Draws the block's handles, and the large pointer or the spotlight, over the figure.
  void draw(const Figure& figure, const Rect& area, const Style& style) const;

 private:
  struct BlockDrag {
    BlockHandle handle;
    Dim3 from;
  };

  /// Returns whether the mouse is over a handle of the block, or is dragging one.
  bool drag_block(const Figure& figure);
  Hover use_views(const Figure& figure);

  AppState& app_;
  std::optional<BlockDrag> drag_;
};

}  // namespace warpscope::ui
