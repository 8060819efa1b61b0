// The `roofline` view plots each kernel's throughput against its arithmetic intensity, under the
// roofs of the GPU's peak throughput and bandwidth.

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/text.h"
#include "draw/chart.h"
#include "views/view.h"

namespace warpscope {
namespace {

/// One launch's point in the roofline chart.
struct RooflinePoint {
  std::string name;
  double intensity;  ///< In FLOP/byte. It is infinite if there is no DRAM traffic.
  double gflops;
  double most_gflops;  ///< The compute roof that applies to this launch.
  bool is_predicted;
  bool is_same_kernel;
  Hover hover;
};

RooflinePeaks profile_roofs(const Roofline& roofline) {
  return {roofline.gpu.peak_gflops(), roofline.gpu.dram_gb_per_s};
}

double roof_at(RooflinePeaks roofs, double intensity) {
  return std::min(roofs.gflops, intensity * roofs.gb_per_s);
}

std::optional<RooflinePoint> spot_of(const Roofline& roofline, size_t index) {
  const auto& trial = roofline.points.trials[index];
  if (!trial || !trial->prediction || !trial->speed) return std::nullopt;
  const Prediction& prediction = *trial->prediction;
  const Launch& launch = *trial->launch;
  const double flops = launch.work.flops > 0 ? launch.work.flops : prediction.flops;
  if (flops <= 0) return std::nullopt;
  const std::string& kernel = launch.name;
  const bool is_same =
      roofline.points.launches[index].has_same_kernel(roofline.points.launches.front());
  const RooflinePeaks roofs = profile_roofs(roofline);
  const double ms = trial->speed->timing.median_ms;
  // If a launch was faster than predicted, its traffic is limited to what DRAM can deliver in the
  // measured time.
  const double bytes =
      std::min(prediction.traffic.dram_read_bytes + prediction.traffic.dram_write_bytes,
               roofs.gb_per_s * 1e6 * ms);
  const double tensor_ms = prediction.ms_of(Limit::tensor);
  RooflinePoint spot{is_same ? extent_text(launch.block) : kernel.substr(kernel.find('-') + 1),
                     flops / bytes,
                     flops / ms / 1e6,
                     tensor_ms > 0 ? std::max(roofs.gflops, flops / tensor_ms / 1e6) : roofs.gflops,
                     trial->speed->is_predicted(),
                     is_same,
                     {}};
  spot.hover.tooltip = compose("{}\n{} GFLOPS", launch.description(), rounded(spot.gflops));
  if (bytes > 0) spot.hover.tooltip += "\n" + tr("{} operations a byte", rounded(spot.intensity));
  spot.hover.action = is_same ? ClickAction(UseBlock{launch.block}) : UseKernel{kernel};
  return spot;
}

Message caption_of(const Roofline& roofline) {
  const auto& trial = roofline.points.trials.front();
  if (!trial->problem.empty()) return trial->problem;
  if (!trial->why_not_predicted.empty()) return trial->why_not_predicted;
  const auto spot = spot_of(roofline, 0);
  if (!spot) return tr("This kernel does no floating-point arithmetic, and so has no place here.");
  const double roof = roof_at({spot->most_gflops, roofline.gpu.dram_gb_per_s}, spot->intensity);
  const Message start = std::isinf(spot->intensity) ? tr("This launch's arrays stay in L2.")
                                                    : tr("This launch does {} operations a byte.",
                                                         rounded(spot->intensity));
  const Message limit = roof < spot->most_gflops
                            ? tr("Memory limits it to {} GFLOPS.", rounded(roof))
                            : tr("Arithmetic limits it to {} GFLOPS.", rounded(roof));
  return join({start, limit, tr("It reaches {} of that.", percent(spot->gflops / roof))}, " ");
}

/// Places each label on the first free side of its point, or leaves it out if no side is free.
class Labels {
 public:
  Labels(Canvas& canvas, const Rect& area) : canvas_(canvas), area_(area) {}

  void keep_free(const Rect& rect) { taken_.push_back(rect); }
  void keep_free(const std::vector<Point>& line) {
    constexpr int steps = 40;
    for (size_t i = 1; i < line.size(); ++i) {
      const Rect span{line[i - 1].x, line[i - 1].y, line[i].x - line[i - 1].x,
                      line[i].y - line[i - 1].y};
      for (int step = 0; step <= steps; ++step) {
        const Point at = span.at(1.0 * step / steps, 1.0 * step / steps);
        keep_free(Rect{at.x, at.y}.at_least(2));
      }
    }
  }
  void put(Point at, const Message& text, const Pen& pen) {
    const double w = canvas_.width(text, pen);
    const double h = canvas_.style().small;
    const double gap = canvas_.space(Space::medium);
    for (const Point corner : {Point{at.x + gap, at.y - h / 2},
                               {at.x - w / 2, at.y + gap},
                               {at.x - w - gap, at.y - h / 2},
                               {at.x - w / 2, at.y - gap - h},
                               {at.x + gap / 2, at.y + gap},
                               {at.x - w, at.y - gap - h}}) {
      const Rect rect{corner.x, corner.y, w, h};
      const auto overlaps = [&](const Rect& other) { return !rect.within(other).is_empty(); };
      if (!area_.contains(rect.at(0, 0)) || !area_.contains(rect.at(1, 1)) ||
          std::ranges::any_of(taken_, overlaps))
        continue;
      canvas_.label(rect, {text}, pen);
      return keep_free(rect.inset(-canvas_.space(Space::tight), -1));
    }
  }

 private:
  Canvas& canvas_;
  Rect area_;
  std::vector<Rect> taken_;
};

void draw_spots(Canvas& canvas, const Chart& chart, Labels& labels,
                const std::vector<RooflinePoint>& spots, bool first_is_current) {
  const Theme& theme = canvas.theme();
  const auto place = [&](const RooflinePoint& spot) {
    return chart.at(spot.intensity, spot.gflops);
  };
  const auto is_current = [&](const RooflinePoint& spot) {
    return first_is_current && &spot == spots.data();
  };
  std::vector<Point> trail;
  for (const RooflinePoint& spot : spots) {
    if (spot.is_same_kernel && !is_current(spot)) trail.push_back(place(spot));
  }
  canvas.line(trail, theme.tint(input_colour(1), 0.6));
  labels.keep_free(trail);
  for (const RooflinePoint& spot : spots | std::views::reverse) {
    const Point at = place(spot);
    const double radius = (is_current(spot) ? 0.36 : 0.24) * canvas.em();
    const Rect rect = Rect{at.x, at.y}.at_least(2 * radius);
    const Colour colour = spot.is_same_kernel ? input_colour(1) : input_colour(0);
    canvas.fill(rect, spot.is_predicted ? theme.panel : colour, spot.is_same_kernel ? radius : 0);
    canvas.outline(rect, is_current(spot) ? theme.ink : colour, 1.4,
                   spot.is_same_kernel ? radius : 0);
    canvas.hit(rect.at_least(canvas.em()), spot.hover);
    labels.keep_free(rect);
  }
  for (const RooflinePoint& spot : spots) {
    if (!is_current(spot) && first_is_current && spot.name == spots.front().name) continue;
    labels.put(place(spot), spot.name,
               {.font = is_current(spot) ? Font::bold : Font::regular,
                .colour = is_current(spot) ? theme.ink : theme.muted});
  }
}

void draw_roofline(Panel& panel) {
  if (!panel.has(panel.results.roofline)) return;
  Canvas& canvas = panel.canvas;
  const Theme& theme = canvas.theme();
  const Roofline& roofline = *panel.results.roofline.value;
  const RooflinePeaks peak = profile_roofs(roofline);
  std::vector<RooflinePoint> spots;
  double highest = peak.gflops;
  double slowest = peak.gflops / 100;
  double leanest = peak.gflops / peak.gb_per_s / 20;
  double richest = std::max(100.0, 3 * peak.gflops / peak.gb_per_s);
  for (size_t index = 0; index < roofline.points.trials.size(); ++index) {
    const auto spot = spot_of(roofline, index);
    if (!spot || (!spot->is_same_kernel && !panel.scene.shows_other_kernels)) continue;
    spots.push_back(*spot);
    highest = std::max(highest, spot->most_gflops);
    slowest = std::min(slowest, spot->gflops / 2);
    leanest = std::min(leanest, spot->intensity / 1.5);
    if (!std::isinf(spot->intensity)) richest = std::max(richest, spot->intensity * 4);
  }
  richest = std::max(richest, 3 * highest / peak.gb_per_s);
  for (RooflinePoint& spot : spots) spot.intensity = std::min(spot.intensity, richest / 1.5);
  const std::vector<Message> origins = origins_of(roofline.points.trials);
  Rect room =
      panel.frame(caption_of(roofline), {tr("{}; bytes modelled", origins.front()),
                                         tr("{}; bytes modelled", origins.back()), origins.back()});
  std::vector<LegendEntry> legend{{tr("peak of {}", roofline.gpu.full_name), theme.ink}};
  if (roofline.roofs)
    legend.push_back({roofline.roofs_origin.source == Source::measured ? tr("measured roofs")
                                                                       : tr("recorded roofs"),
                      output_colour()});
  if (highest > peak.gflops) legend.push_back({tr("mma on tensor cores"), theme.muted});
  if (std::ranges::any_of(spots, &RooflinePoint::is_predicted))
    legend.push_back({tr("hollow: predicted"), theme.panel});
  if (room.h > 9 * canvas.row()) draw_legend(canvas, room, legend);

  const Chart chart(canvas, room, {leanest, richest, true, tr("operations for each byte of DRAM")},
                    {slowest, 2.2 * highest, true, verbatim("GFLOPS")});
  Labels labels(canvas, chart.area());
  const auto draw_roof = [&](RooflinePeaks roofs, Colour colour, double weight) {
    const double first = std::max(leanest, slowest / roofs.gb_per_s);
    const std::vector<Point> roof{chart.at(first, roof_at(roofs, first)),
                                  chart.at(roofs.gflops / roofs.gb_per_s, roofs.gflops),
                                  chart.at(richest, roofs.gflops)};
    canvas.line(roof, colour, weight);
    labels.keep_free(roof);
  };
  if (highest > peak.gflops) draw_roof({highest, peak.gb_per_s}, theme.muted, 1.2);
  draw_roof(peak, theme.ink, 1.6);
  if (roofline.roofs) draw_roof(*roofline.roofs, output_colour(), 1.2);
  const auto describe = [](const Message& name, RooflinePeaks roofs) {
    return tr("{}: {} GFLOPS, {} GB/s", name, rounded(roofs.gflops), rounded(roofs.gb_per_s));
  };
  canvas.hit(
      chart.area(),
      {.tooltip =
           describe(tr("Peak"), peak) +
           (roofline.roofs ? "\n" + describe(roofline.roofs_origin.text(), *roofline.roofs) : "")});
  draw_spots(canvas, chart, labels, spots, spot_of(roofline, 0).has_value());
}

}  // namespace

View roofline_view() {
  return {"roofline", phrase("Roofline"),
          phrase("A kernel that does little arithmetic for each byte is held down by memory, under "
                 "the sloping roof. One that does much is held down by the arithmetic units, under "
                 "the flat roof."),
          needs_roofline, draw_roofline};
}

}  // namespace warpscope
