// This file draws the `divergence` view for a whole block: the active lanes of every warp on one
// source line, in each phase.

#include "base/text.h"
#include "draw/chart.h"
#include "views/lanes.h"

namespace warpscope {
namespace {

bool is_split(const LineVisit& visit, Dim3 block, size_t warp) {
  const LaneMask all = first_lanes(static_cast<int>(block.volume() - warp * warp_size));
  return visit.warps[warp] != 0 && visit.warps[warp] != all;
}

Message caption_of(const Inspection& inspection, Dim3 block) {
  int full = 0;
  int split = 0;
  int resting = 0;
  for (const LineVisit& visit : inspection.visits) {
    for (size_t warp = 0; warp < visit.warps.size(); ++warp)
      ++(visit.warps[warp] == 0 ? resting : is_split(visit, block, warp) ? split : full);
  }
  return tr("On line {}, a warp is full {}×, split {}×, and at rest {}×.", inspection.visited_line,
            full, split, resting);
}

void draw_visit(Panel& panel, const LineVisit& visit, const Rect& room) {
  Canvas& canvas = panel.canvas;
  const Theme& theme = canvas.theme();
  const Dim3 block = panel.results.analysis.value->launch->block;
  const Lattice warps(room, 1, visit.warps.size());
  for (size_t warp = 0; warp < visit.warps.size(); ++warp) {
    const Lattice lanes(warps.rect_of({0, warp}).inset(
                            std::min(0.06 * warps.cell_width(), canvas.space(Space::small)), 0),
                        1, warp_size);
    const bool split = is_split(visit, block, warp);
    canvas.fill(lanes.area, theme.well);
    if (split) canvas.hatch(lanes.area, theme.tint(theme.warning, 0.45));
    for (const int lane : EachLane(visit.warps[warp]))
      canvas.fill(lanes.rect_of({0, static_cast<uint64_t>(lane)}), warp_colour(warp));
    canvas.outline(lanes.area, split ? theme.warning : theme.rule, split ? 1.2 : 0.8);
    canvas.hit(lanes.area, {.tooltip = tr("Warp {}: {} of its lanes run this line.", warp,
                                          std::popcount(visit.warps[warp])),
                            .thread = block.index_of(warp * warp_size)});
  }
}

}  // namespace

void draw_all_warps(Panel& panel) {
  Canvas& canvas = panel.canvas;
  const Theme& theme = canvas.theme();
  const Inspection& inspection = *panel.results.inspection;
  if (inspection.visits.empty())
    return panel.say(tr("No warp runs line {} near this moment.", inspection.visited_line));
  const Dim3 block = panel.results.analysis.value->launch->block;
  Rect room = modelled_frame(panel, caption_of(inspection, block),
                             tr("a GPU may predicate a short branch instead"));
  draw_legend(canvas, room,
              {{tr("active"), warp_colour(0)},
               {tr("masked off"), theme.warning, true},
               {tr("at rest"), theme.well}});
  const Pen muted{.colour = theme.muted, .align = Align::right};
  Rect heading = room.cut_top(canvas.row());
  const double names = canvas.width(tr("step {}", 88));
  heading.cut_left(names, canvas.space(Space::medium));
  const Lattice columns(heading, 1, inspection.visits.front().warps.size());
  if (!columns.area.is_empty() && canvas.width(tr("warp {}", 88)) < columns.cell_width()) {
    columns.for_each_shown([&](Cell cell, const Rect& rect) {
      canvas.label(rect, {tr("warp {}", cell.column)},
                   {.colour = theme.muted, .align = Align::centre});
    });
  } else {
    canvas.try_squeeze(heading, {counted(columns.columns, "{} warp", "{} warps")},
                       {.colour = theme.muted, .align = Align::centre});
  }
  const double pitch = std::clamp(room.h / static_cast<double>(inspection.visits.size()),
                                  canvas.row(), canvas.ems(4));
  for (const LineVisit& visit : inspection.visits) {
    if (room.h < pitch - 0.01) break;
    Rect row = room.cut_top(pitch);
    canvas.try_squeeze(row.cut_left(names, canvas.space(Space::medium)),
                       {tr("step {}", visit.phase)}, muted);
    draw_visit(panel, visit, row.inset(0, 0.15 * pitch));
  }
}

}  // namespace warpscope
