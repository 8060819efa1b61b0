// The `scheduler` view shows latency hiding: the scheduler fills one warp's stalls with the
// instructions of other warps.

#include "base/text.h"
#include "views/scheduler_turns.h"
#include "views/view.h"

namespace warpscope {
namespace {

void draw_latency_hiding(Panel& panel) {
  if (!panel.has(panel.results.residency)) return;
  Canvas& canvas = panel.canvas;
  const Residency& residency = *panel.results.residency.value;
  if (residency.occupancy.blocks == 0)
    return panel.say(why_nothing_fits(residency.launch->gpu, residency.demand));
  const arch::SchedulerModel all = residency.scheduler();
  const arch::SchedulerModel alone{1, all.work, all.latency};
  Rect room = panel.frame(
      tr("A warp works for {} cycles, and then waits {} for a load.", all.work, all.latency),
      {tr("Modelled: one scheduler of the {}, with no caches", residency.launch->gpu.full_name),
       tr("Modelled")});
  draw_turn_legend(canvas, room);
  for (const arch::SchedulerModel* const model : {&alone, &all}) {
    Rect part = room.cut_top(model == &alone ? 4.6 * canvas.row() : room.h);
    canvas.squeeze(part.cut_top(canvas.row()),
                   {tr("With {}: busy {} of the time", counted(model->warps, "{} warp", "{} warps"),
                       percent(model->busy_share()))},
                   {.font = Font::bold});
    draw_turns(canvas, part, *model, cycles_to_show(all));
  }
}

}  // namespace

View scheduler_view() {
  return {"scheduler", phrase("Scheduler"),
          phrase("While one warp waits for memory, the scheduler runs another. With enough warps, "
                 "it never idles."),
          needs_residency, draw_latency_hiding};
}

}  // namespace warpscope
