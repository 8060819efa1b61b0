// The products from the simplest to the fastest, beside cuBLAS.

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "draw/chart.h"
#include "views/view.h"

namespace warpscope {
namespace {

constexpr double heading_gap = 0.25;  // of a row

struct Rung {
  const Manifest& kernel;
  const Speed* speed;  ///< null for none
  Message missing;     ///< why
  Message problem;
  const Speed* library = nullptr;  ///< that of cuBLAS in the same precision

  bool is_apart() const { return kernel.precision != "FP32" && kernel.precision != "FP16"; }
  std::string name() const {
    return kernel.is_cublas ? kernel.title : kernel.name.substr(kernel.name.find('-') + 1);
  }
};

std::vector<Rung> rungs_of(const LaunchComparison& ladder) {
  std::vector<Rung> rungs;
  for (size_t i = 0; i < ladder.launches.size(); ++i) {
    const Trial* const trial = ladder.trials[i].get();
    const Speed* const speed = trial != nullptr && trial->speed ? &*trial->speed : nullptr;
    rungs.push_back({*ladder.launches[i].manifest(), speed,
                     trial == nullptr        ? "…"
                     : trial->is_not_carried ? tr("not in this page")
                     : !trial->problem.empty() || !trial->why_not_predicted.empty()
                         ? tr("cannot run")
                     : trial->verdict                      ? tr("wrong result")
                     : trial->is_recorded_for_other_source ? tr("recorded for other source code")
                                                           : tr("not recorded"),
                     trial == nullptr ? "" : trial->problem + trial->why_not_predicted});
  }
  for (Rung& rung : rungs) {
    for (const Rung& other : rungs) {
      if (other.kernel.is_cublas && other.kernel.precision == rung.kernel.precision)
        rung.library = other.speed;
    }
  }
  return rungs;
}

Message caption_of(const std::vector<Rung>& rungs, const Message& current) {
  const auto has_figure = [](const Rung& rung) {
    return rung.speed != nullptr && !rung.kernel.is_cublas;
  };
  if (std::ranges::none_of(rungs, has_figure)) return tr("No rung has a figure at this size yet.");
  auto rung = std::ranges::find_if(
      rungs, [&](const Rung& one) { return has_figure(one) && one.kernel.name == current; });
  if (rung == rungs.end()) {
    rung = std::ranges::max_element(rungs, {}, [&](const Rung& one) {
      return has_figure(one) ? (one.kernel.precision != "FP32" ? 0 : one.speed->gflops()) : -1;
    });
  }
  std::vector<Message> sentences;
  if (const Speed* const library = rung->library) {
    sentences.push_back(tr("{} reaches {} of cuBLAS.", rung->kernel.name,
                           percent(rung->speed->gflops() / library->gflops())));
  } else {
    sentences.push_back(tr("{} reaches {} GFLOPS.", rung->kernel.name, figure_text(*rung->speed)));
  }
  const auto below = std::ranges::find_if(rungs, [&](const Rung& one) {
    return has_figure(one) && one.kernel.name == rung->kernel.follows;
  });
  if (below != rungs.end()) {
    const Message ratio = rounded(rung->speed->gflops() / below->speed->gflops());
    const bool is_predicted = rung->speed->is_predicted() || below->speed->is_predicted();
    sentences.push_back(tr("With {}, it is {}× as fast as {}.", looked_up(rung->kernel.idea),
                           is_predicted ? "≈" + ratio : ratio, below->kernel.name));
  }
  return join(sentences, " ");
}

void draw_figure(Canvas& canvas, const Rung& rung, const Rect& room, const Pen& pen) {
  const Message figure = figure_text(*rung.speed);
  if (!rung.is_apart() && !rung.kernel.is_cublas) {
    const Message share =
        rung.library == nullptr
            ? figure
            : compose("{}  ({})", figure, percent(rung.speed->gflops() / rung.library->gflops()));
    return canvas.label(room, {share, figure}, pen);
  }
  const Message precise = figure + "  " + rung.kernel.precision;
  // The error of FP16 leaves out the rounding of its inputs, and would look better than TF32's.
  const auto error = rung.kernel.precision == "FP16" ? std::nullopt : rung.speed->largest_error;
  canvas.label(room, {error ? tr("{}, error {:.1g}", precise, *error) : precise, precise, figure},
               pen);
}

/// The rungs that share a scale.
struct Ladder {
  std::span<const Rung> rungs;
  double most = 0;

  explicit Ladder(std::span<const Rung> all) : rungs(all) {
    for (const Rung& rung : rungs) {
      if (rung.speed != nullptr) most = std::max(most, band_of(*rung.speed).second);
    }
  }
};

/// What the rows of both ladders have in common.
struct RowShape {
  double height = 0;
  double text = 0;
  double names = 0;
  double ideas = 0;
  double figures = 0;
};

RowShape row_shape(const Canvas& canvas, std::span<const Rung> rungs, double width, double height) {
  RowShape row{
      .height = height,
      .text = height >= 1.05 * canvas.style().small ? canvas.style().small : canvas.style().tiny};
  const Pen plain{row.text};
  for (const Rung& rung : rungs) {
    row.names = std::max(row.names, canvas.width(rung.name(), {row.text, Font::bold}));
    row.ideas = std::max(row.ideas, canvas.width(looked_up(rung.kernel.idea), plain));
  }
  row.figures = canvas.width(tr("{}, error {:.1g}", verbatim("000,000  TF32"), 8e-08), plain);
  if (width < row.names + row.ideas + row.figures + canvas.ems(9)) row.ideas = 0;
  if (width < row.names + row.figures + canvas.ems(6))
    row.figures = canvas.width(verbatim("≈000,000"), {row.text, Font::bold});
  return row;
}

void draw_rung(Panel& panel, const Rung& rung, double most, const RowShape& row, Rect line) {
  Canvas& canvas = panel.canvas;
  const Theme& theme = canvas.theme();
  const bool is_current = rung.kernel.name == panel.results.launch->name;
  const Pen pen{row.text, is_current ? Font::bold : Font::regular};
  const Pen muted{row.text, Font::regular, theme.muted};
  canvas.hit(line, {.tooltip = looked_up(rung.kernel.title) +
                               (rung.problem.empty() ? "" : "\n" + rung.problem),
                    .action = rung.kernel.is_cublas ? Action() : UseKernel{rung.kernel.name}});
  canvas.label(line.cut_left(row.names, canvas.space(Space::large)), {rung.name()}, pen);
  if (row.ideas > 0)
    canvas.label(line.cut_left(row.ideas, canvas.space(Space::large)),
                 {looked_up(rung.kernel.idea)}, muted);
  if (rung.speed == nullptr) return canvas.label(line, {rung.missing, "–"}, muted);

  const double longest = std::max(line.w - row.figures - canvas.space(Space::medium), 0.2 * line.w);
  const auto [low, high] = band_of(*rung.speed);
  const Rect bar =
      Rect{line.x, line.y, std::max(longest * rung.speed->gflops() / most, 2.0), row.height}.inset(
          0, 0.14 * row.height);
  const Colour colour = rung.kernel.is_cublas ? output_colour() : theme.accent;
  const bool is_strong = is_current || rung.kernel.is_cublas;
  if (rung.speed->is_predicted()) {
    draw_modelled_bar(canvas, bar, theme.tint(colour, is_strong ? 1 : 0.7));
    draw_band(canvas, {line.x + longest * low / most, line.centre().y},
              {line.x + longest * high / most, line.centre().y});
  } else {
    canvas.fill(bar, theme.tint(colour, is_strong ? 1 : rung.is_apart() ? 0.25 : 0.45));
  }
  line.cut_left(std::max(longest * high / most, 2.0), canvas.space(Space::medium));
  draw_figure(canvas, rung, line, pen);
}

void draw_rungs(Panel& panel, const Ladder& ladder, const std::vector<Message>& heading,
                const RowShape& row, Rect room) {
  Canvas& canvas = panel.canvas;
  const Rect top = room.cut_top(row.height, heading_gap * row.height);
  canvas.label(top, heading, {row.text, Font::bold, canvas.theme().muted});
  const double rule = top.bottom() + heading_gap * row.height / 2;
  canvas.line({{top.x, rule}, {top.right(), rule}}, canvas.theme().rule);
  for (const Rung& rung : ladder.rungs)
    draw_rung(panel, rung, ladder.most, row, room.cut_top(row.height));
}

void draw_ladder(Panel& panel) {
  if (!panel.has(panel.results.ladder)) return;
  Canvas& canvas = panel.canvas;
  const LaunchComparison& comparison = *panel.results.ladder.value;
  const std::vector<Rung> rungs = rungs_of(comparison);
  const std::string size = size_text(comparison.launches.front().size(), "MNK");
  panel.set_subject({tr("size {}", size), size});
  const std::vector<Message> origins = origins_of(comparison.trials);
  std::vector<Message> sources{compose("GFLOPS. {}", origins.front()),
                               compose("GFLOPS. {}", origins.back()), origins.back()};
  if (std::ranges::any_of(rungs, [](const Rung& rung) { return rung.library != nullptr; }))
    sources.insert(sources.begin(), tr("GFLOPS, and the share of cuBLAS. {}", origins.front()));
  Rect room = panel.frame(caption_of(rungs, panel.results.launch->name), sources);

  const auto first_tensor =
      std::ranges::find_if(rungs, [](const Rung& rung) { return uses_tensor_cores(rung.kernel); });
  const Ladder plain({rungs.begin(), first_tensor});
  const Ladder tensor({first_tensor, rungs.end()});
  const auto lines_of = [](const Ladder& ladder) {
    return static_cast<double>(ladder.rungs.size()) + 1 + heading_gap;
  };
  const double stacked = lines_of(plain) + heading_gap + lines_of(tensor);
  const bool is_beside = room.h / stacked < 1.1 * canvas.style().tiny && room.w > room.h;
  const double height =
      std::min(room.h / (is_beside ? lines_of(plain) : stacked), 2.4 * canvas.row());
  const double gap = canvas.space(Space::large);
  const Rect first = is_beside ? room.cut_left((room.w - gap) / 2, gap)
                               : room.cut_top(lines_of(plain) * height, heading_gap * height);
  const RowShape row = row_shape(canvas, rungs, room.w, height);
  draw_rungs(panel, plain, {tr("Ordinary cores")}, row, first);
  std::vector heading{tr("Tensor cores, on their own scale"), tr("Tensor cores")};
  if (plain.most > 0 && tensor.most > 2 * plain.most)
    heading.insert(heading.begin(), tr("Tensor cores, on a scale that reaches {:.0f}× as far",
                                       tensor.most / plain.most));
  draw_rungs(panel, tensor, heading, row, room);
}

}  // namespace

View ladder_view() {
  return {"ladder", phrase("Ladder"),
          phrase("Each kernel adds one idea to the one before it. cuBLAS is NVIDIA's own library. "
                 "Click a rung to look into it."),
          needs_ladder, draw_ladder};
}

}  // namespace warpscope
