#pragma once

#include "app/actions.h"

namespace warpscope::ui {

/// What the mouse does to the picture, and what it shows there.
class MouseInput {
 public:
  explicit MouseInput(AppState& app) : app_(app) {}

  /// Acts on this frame's clicks, drags and wheel. `area` is the room that `figure` was drawn in.
  Hover follow(const Figure& figure, const Rect& area);
  /// Over the figure: the block's handles, and the pointer or the spotlight.
  void draw(const Figure& figure, const Rect& area, const Style& style) const;

 private:
  struct BlockDrag {
    BlockHandle handle;
    Dim3 from;
  };

  /// Returns whether the mouse is taken up with a handle.
  bool drag_block(const Figure& figure);
  Hover use_views(const Figure& figure);

  AppState& app_;
  std::optional<BlockDrag> drag_;
};

}  // namespace warpscope::ui
