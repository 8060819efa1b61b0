#pragma once

#include "draw/canvas.h"
#include "model/residency.h"

/// These functions draw the chart of one warp scheduler, with a row for each warp and cycles along
/// the horizontal axis.
namespace warpscope {

/// Returns enough cycles for every warp to have two turns.
int cycles_to_show(const arch::SchedulerModel& model);
/// Draws the legend, in a strip that it takes from `room`.
void draw_turn_legend(Canvas& canvas, Rect& room);
void draw_turns(Canvas& canvas, const Rect& room, const arch::SchedulerModel& model, int cycles);

}  // namespace warpscope
