// The `precision` view shows how the error of one element of a matrix multiplication grows with K,
// in float and in double.

#include "base/text.h"
#include "draw/chart.h"
#include "metrics/summing_error.h"
#include "views/view.h"

namespace warpscope {

namespace {

void draw_precision(Panel& panel) {
  Canvas& canvas = panel.canvas;
  const std::vector<SummingError>& errors = summing_errors();
  const SummingError& last = errors.back();
  panel.set_subject({});
  Rect room = panel.frame(
      tr("After {} terms, a float has {} right digits left, and a double {}.", grouped(last.terms),
         right_digits(last.in_float), right_digits(last.in_double)),
      {tr("Computed here on the CPU: sums of products of random numbers from 0 to 1, against a sum "
          "of twice double's precision"),
       tr("Computed here on the CPU")});
  const std::array<std::pair<LegendEntry, double SummingError::*>, 2> series{
      {{{verbatim("float"), input_colour(1)}, &SummingError::in_float},
       {{verbatim("double"), input_colour(0)}, &SummingError::in_double}}};
  draw_legend(canvas, room, {series[0].first, series[1].first});
  const Chart chart(canvas, room,
                    {2, 2 * static_cast<double>(last.terms), true, tr("terms in the sum (K)")},
                    {1e-18,
                     1,
                     true,
                     tr("relative error"),
                     [](double error) { return compose("{:.0e}", error); },
                     {1e-18, 1e-15, 1e-12, 1e-9, 1e-6, 1e-3, 1}});
  for (const auto& [legend, part] : series) {
    std::vector<Point> points;
    for (const SummingError& error : errors) {
      const Point point =
          points.emplace_back(chart.at(static_cast<double>(error.terms), error.*part));
      canvas.dot(point, canvas.space(Space::tight), legend.colour);
      canvas.hit(Rect{point.x, point.y, 0, 0}.at_least(canvas.em()),
                 {.tooltip = tr("{} terms: a relative error of {}", grouped(error.terms),
                                rounded(error.*part))});
    }
    canvas.line(points, legend.colour, 1.6);
    canvas.label(
        {points.front().x, points.front().y - 1.7 * canvas.row(), chart.area().w / 4, canvas.row()},
        {legend.text}, {.font = Font::bold});
  }
}

}  // namespace

View precision_view() {
  return {
      "precision", phrase("Float and double"),
      phrase("The rounding error of a long sum of products, in single and in double precision."),
      needs_nothing, draw_precision};
}

}  // namespace warpscope
