#pragma once

#include "app/actions.h"

/// Getting about in a picture, by pointer or by key.
namespace warpscope {

void click_on(AppState& app, const Figure& figure, Point point);
/// Zooms or scrolls what lies at `point`.
void turn_wheel(AppState& app, const Figure& figure, Point point, double notches);
/// Moves what can be zoomed, if the drag began on it.
void drag_view(AppState& app, const Figure& figure, Point pressed, Point moved);

void move_thread(AppState& app, int by);
void move_block(AppState& app, int sign);
/// The selected line, or else that of the selected warp.
int current_line(AppState& app);
void move_line(AppState& app, int sign);
void next_finding(AppState& app, int sign);
void clear_selection(AppState& app);

}  // namespace warpscope
