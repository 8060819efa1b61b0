#pragma once

#include "base/message.h"
#include "draw/canvas.h"

namespace warpscope {

/// The range, scale and labels of one axis of a chart.
struct Axis {
  double least = 0;
  double most = 1;
  bool is_logarithmic = false;
  Message title;                             ///< Includes the unit.
  std::function<Message(double)> tick_text;  ///< By default, rounded() writes the ticks.
  std::vector<double> ticks;                 ///< By default, the ticks are round numbers.

  /// The position of `value` on the axis, from 0 at `least` to 1 at `most`.
  double share(double value) const;
};

/// A plot area with its axes drawn around it. An axis without a title has no ticks either.
class Chart {
 public:
  Chart(Canvas& canvas, Rect room, Axis across, Axis up);

  const Rect& area() const { return area_; }
  double x(double value) const { return area_.x + across_.share(value) * area_.w; }
  double y(double value) const { return area_.bottom() - up_.share(value) * area_.h; }
  Point at(double across, double up) const { return {x(across), y(up)}; }

 private:
  Axis across_;
  Axis up_;
  Rect area_;
};

struct LegendEntry {
  Message text;
  Colour colour;
  bool is_hatched = false;
};

/// Draws a legend at the bottom of `room`, and removes its rows from `room`.
void draw_legend(Canvas& canvas, Rect& room, const std::vector<LegendEntry>& entries);

/// Draws the bar of a predicted value: pale, hatched and outlined. A measured value's bar is solid.
void draw_modelled_bar(Canvas& canvas, const Rect& bar, Colour colour);
/// Draws an error bar along x or along y, unless both ends are the same.
void draw_band(Canvas& canvas, Point from, Point to);

/// Draws the scale of a colour map at the right of `room`, and removes that strip from `room`.
void draw_colour_bar(Canvas& canvas, Rect& room, ColourMap map, double least, double most);

}  // namespace warpscope
