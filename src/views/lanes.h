#pragma once

#include "base/message.h"
#include "draw/lattice.h"
#include "views/view.h"

/// What the views of a single warp have in common.
namespace warpscope {

/// Draws a warp's 32 lanes across `room`, those in `active` in its colour.
Lattice draw_lanes(Panel& panel, const Rect& room, uint32_t warp, LaneMask active,
                   const std::function<Hover(int lane)>& describe);

/// The lane of the thread that is pointed at or selected, if it is in `warp`.
std::optional<int> focused_lane(const Panel& panel, uint32_t warp);

/// "Line 30, warp 0 reads A"
Message access_text(const BlockAnalysis& analysis, const sim::TracedRequest& access);
/// Lights up a lane's thread and the element that it touches.
Hover lane_hover(const BlockAnalysis& analysis, const sim::TracedRequest& access, int lane);

/// The `divergence` view of a whole block.
void draw_all_warps(Panel& panel);

/// Panel::frame, with the card whose rules are followed as the source.
Rect modelled_frame(Panel& panel, const Message& caption, const Message& rule);

}  // namespace warpscope
