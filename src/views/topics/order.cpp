// The `order` view shows which warp executes each of a block's first instructions.

#include <algorithm>

#include "base/text.h"
#include "draw/chart.h"
#include "views/view.h"

namespace warpscope {

namespace {

void draw_order(Panel& panel) {
  constexpr uint64_t instructions_per_warp = 100;
  if (!panel.has(panel.results.analysis)) return;
  Canvas& canvas = panel.canvas;
  const Theme& theme = canvas.theme();
  const BlockAnalysis& analysis = *panel.results.analysis.value;
  const uint64_t warps = ceil_div(analysis.launch->block.volume(), warp_size);
  const uint64_t shown = std::min(analysis.trace.length(), instructions_per_warp * warps);
  std::vector<sim::Event> events;
  analysis.trace.search_forward(
      0, [](const sim::BlockTrace::Summary&) { return true; },
      [&](uint64_t, const sim::Event& event) {
        events.push_back(event);
        return events.size() >= shown;
      });

  // Indexed by WarpOrder.
  const std::array captions{tr("The warps take turns, an instruction each."),
                            tr("Each warp runs on until it has to wait."),
                            tr("The warps run in a shuffled order.")};
  Rect room = panel.frame(
      captions[static_cast<size_t>(analysis.request.order)],
      {tr("Modelled: the emulator's order, one of many that a GPU may choose"), tr("Modelled")});
  draw_legend(canvas, room, {{tr("runs"), warp_colour(0)}, {tr("comes to a barrier"), theme.ink}});
  const Rect labels = room.cut_left(canvas.width(tr("warp {}", 88)), canvas.space(Space::medium));
  const Chart chart(canvas, room,
                    {0, static_cast<double>(std::max<uint64_t>(shown, 1)), false,
                     tr("instructions of the block")},
                    {});
  const double height = chart.area().h / static_cast<double>(warps);
  const auto row_of = [&](uint64_t warp) {
    return Rect{chart.area().x, chart.area().y + static_cast<double>(warp) * height, chart.area().w,
                height};
  };
  for (uint64_t warp = 0; warp < warps; ++warp) {
    const Rect row = row_of(warp);
    canvas.fill(row.inset(0, 0.15 * height), theme.well);
    canvas.squeeze({labels.x, row.y, labels.w, row.h}, {tr("warp {}", warp)},
                   {.align = Align::right});
    canvas.hit(row, {.thread = analysis.launch->block.index_of(warp * warp_size)});
  }
  for (size_t first = 0, end = 1; first < events.size(); first = end++) {
    while (end < events.size() && events[end].warp == events[first].warp &&
           !events[end - 1].arrives)
      ++end;
    const Rect row = row_of(events[first].warp);
    const double left = chart.x(static_cast<double>(first));
    const double right = chart.x(static_cast<double>(end));
    canvas.fill(Rect{left, row.y, right - left, row.h}.inset(0, 0.15 * height),
                warp_colour(events[first].warp));
    if (events[end - 1].arrives)
      canvas.line({{right, row.y + 0.05 * height}, {right, row.bottom() - 0.05 * height}},
                  theme.ink, 2);
  }
}

}  // namespace

View order_view() {
  return {
      "order", phrase("Order of warps"),
      phrase("Which warp of a block runs when. The scheduler chooses, and only a barrier holds it "
             "back."),
      needs_analysis, draw_order};
}

}  // namespace warpscope
