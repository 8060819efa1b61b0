// The `occupancy` view shows how many blocks fit on an SM, and how the theoretical occupancy
// changes with a block's threads, registers and shared memory.

#include "base/text.h"
#include "draw/chart.h"
#include "views/view.h"

namespace warpscope {
namespace {

using arch::BlockDemand;
using arch::Resource;

Message long_name(Resource resource) {
  return std::array{tr("block slots"), tr("warp slots"), tr("registers"),
                    tr("shared memory")}[static_cast<size_t>(resource)];
}

Message short_title(Resource resource) {
  return std::array{tr("slots"), tr("warps"), tr("registers"),
                    tr("shared")}[static_cast<size_t>(resource)];
}

Message caption_of(const Residency& residency) {
  const arch::GpuProfile& gpu = residency.launch->gpu;
  const arch::Occupancy& occupancy = residency.occupancy;
  if (occupancy.blocks == 0) return why_nothing_fits(gpu, residency.demand);
  std::vector<Message> limits;
  for (const Resource resource : occupancy.limited_by()) limits.push_back(long_name(resource));
  return tr("{} on an SM, limited by {}: {} of {} warps, or {}.",
            counted(occupancy.blocks, "{} block fits", "{} blocks fit"), join_with_and(limits),
            occupancy.blocks * occupancy.block_warps, gpu.generation.warps_per_sm,
            percent(occupancy.share));
}

/// Draws how many blocks each resource would allow by itself.
void draw_limits(Canvas& canvas, const arch::Occupancy& occupancy, Rect room) {
  const Theme& theme = canvas.theme();
  const double width = room.w / arch::all_resources.size();
  for (const Resource resource : arch::all_resources) {
    const int allowed = occupancy.allowed[static_cast<size_t>(resource)];
    const Colour colour = allowed == occupancy.blocks ? theme.accent : theme.well;
    const Rect chip = room.cut_left(width).inset(canvas.space(Space::hair), 0);
    const Message count = allowed > 1'000'000 ? tr("any") : std::to_string(allowed);
    canvas.fill(chip, colour, canvas.space(Space::small));
    canvas.squeeze(chip.inset(canvas.space(Space::tight), 0),
                   {tr("{}: room for {}", long_name(resource), count),
                    long_name(resource) + ": " + count, short_title(resource) + ": " + count},
                   {.colour = ink_on(colour), .align = Align::centre});
  }
}

struct Curve {
  Message title;
  int BlockDemand::* varied;
  int most;
  int step;
  double unit;
};

void draw_curve(Canvas& canvas, const Residency& residency, const Curve& curve, const Rect& room,
                bool is_first) {
  const Theme& theme = canvas.theme();
  const arch::Generation& generation = residency.launch->gpu.generation;
  const auto share_text = [is_first](double tick) { return is_first ? percent(tick) : ""; };
  const Message title =
      compose("{} ({})", curve.title, rounded(residency.demand.*curve.varied / curve.unit));
  const Chart chart(canvas, room, {0, curve.most / curve.unit, false, title},
                    {0, 1, false, " ", share_text, {0, 0.5, 1}});
  std::vector<Point> points;
  BlockDemand demand = residency.demand;
  for (int value = curve.step; value <= curve.most; value += curve.step) {
    demand.*curve.varied = value;
    const double y = chart.y(occupancy_of(generation, demand).share);
    if (points.empty() || points.back().y != y) {
      points.push_back({chart.x((value - curve.step) / curve.unit), y});
      points.push_back(points.back());
    }
    points.back().x = chart.x(value / curve.unit);
  }
  canvas.line(points, theme.accent, 1.6);
  const Point now =
      chart.at(residency.demand.*curve.varied / curve.unit, residency.occupancy.share);
  canvas.line({now, {now.x, chart.area().bottom()}}, theme.ink, 0.8);
  canvas.dot(now, canvas.space(Space::medium), theme.panel);
  canvas.dot(now, canvas.space(Space::small), theme.ink);
  canvas.hit(chart.area(), [area = chart.area(), curve, generation,
                            demand = residency.demand](Point point) mutable {
    demand.*curve.varied = static_cast<int>(
        round_up(std::lround(std::max((point.x - area.x) / area.w * curve.most, 1.0)), curve.step));
    const arch::Occupancy there = occupancy_of(generation, demand);
    return Hover{.tooltip = compose("{} {}: {}, {}", rounded(demand.*curve.varied / curve.unit),
                                    curve.title, counted(there.blocks, "{} block", "{} blocks"),
                                    percent(there.share))};
  });
}

void draw_occupancy(Panel& panel) {
  if (!panel.has(panel.results.residency)) return;
  Canvas& canvas = panel.canvas;
  const Residency& residency = *panel.results.residency.value;
  const arch::GpuProfile& gpu = residency.launch->gpu;
  const Message note = residency.register_note();
  Rect room =
      panel.frame(caption_of(residency),
                  {tr("Modelled for {}; {}. The dot is this launch", gpu.full_name, note),
                   tr("Modelled for {}; {}", gpu.full_name, note), tr("Modelled; {}", note)});
  if (room.h > 7 * canvas.row())
    draw_limits(canvas, residency.occupancy,
                room.cut_top(1.25 * canvas.row(), canvas.space(Space::small)));
  const arch::Generation& generation = gpu.generation;
  const std::array curves{
      Curve{tr("threads"), &BlockDemand::threads, generation.threads_per_block, warp_size, 1},
      Curve{tr("registers"), &BlockDemand::registers, generation.registers_per_thread, 1, 1},
      Curve{tr("KiB shared"), &BlockDemand::shared_bytes, generation.shared_per_block(),
            generation.shared_unit, 1024}};
  const double axis = canvas.width("100%");
  const double width = (room.w - axis) / curves.size();
  for (const Curve& curve : curves) {
    const bool is_first = &curve == curves.data();
    Rect own = room.cut_left(width + (is_first ? axis : 0));
    own.cut_right(canvas.space(Space::large));
    draw_curve(canvas, residency, curve, own, is_first);
  }
}

}  // namespace

View occupancy_view() {
  return {
      "occupancy", phrase("Occupancy"),
      phrase("The share of an SM's warp slots that are filled. More warps give the scheduler more "
             "to do while some wait for memory."),
      needs_residency, draw_occupancy};
}

}  // namespace warpscope
