#pragma once

#include <algorithm>
#include <cmath>

namespace warpscope {

/// A position in pixels. The y axis points down.
struct Point {
  double x = 0;
  double y = 0;
};

/// A rectangle in pixels. Views lay themselves out by cutting strips off a Rect.
struct Rect {
  double x = 0;
  double y = 0;
  double w = 0;
  double h = 0;

  bool operator==(const Rect&) const = default;

  double right() const { return x + w; }
  double bottom() const { return y + h; }
  /// The point at fractions of the width and the height.
  Point at(double across, double down) const { return {x + across * w, y + down * h}; }
  Point centre() const { return at(0.5, 0.5); }
  bool is_empty() const { return w <= 0 || h <= 0; }
  bool contains(Point point) const {
    return point.x >= x && point.x < right() && point.y >= y && point.y < bottom();
  }

  Rect inset(double across, double down) const {
    return {x + across, y + down, std::max(w - 2 * across, 0.0), std::max(h - 2 * down, 0.0)};
  }
  Rect inset(double margin) const { return inset(margin, margin); }
  /// This rectangle, grown around its centre until it is at least `side` wide and high.
  Rect at_least(double side) const {
    return inset(std::min((w - side) / 2, 0.0), std::min((h - side) / 2, 0.0));
  }
  Rect centred(double width, double height) const {
    return {x + (w - width) / 2, y + (h - height) / 2, width, height};
  }
  /// The largest centred rectangle with the proportions of `width` to `height` that fits inside.
  Rect fitting(double width, double height) const {
    const double scale = std::min(w / width, h / height);
    return centred(scale * width, scale * height);
  }
  /// This rectangle on whole pixels, so that neighbours leave no seam. It is at least one pixel
  /// large.
  Rect snapped() const {
    return {std::round(x), std::round(y), std::max(std::round(right()) - std::round(x), 1.0),
            std::max(std::round(bottom()) - std::round(y), 1.0)};
  }
  Rect within(const Rect& other) const {
    const double left = std::max(x, other.x);
    const double top = std::max(y, other.y);
    return {left, top, std::min(right(), other.right()) - left,
            std::min(bottom(), other.bottom()) - top};
  }

  // Each of these removes a strip from one side and returns it. A further `gap` is removed too.
  Rect cut_top(double size, double gap = 0) { return cut(&Rect::y, &Rect::h, size, gap, true); }
  Rect cut_bottom(double size, double gap = 0) { return cut(&Rect::y, &Rect::h, size, gap, false); }
  Rect cut_left(double size, double gap = 0) { return cut(&Rect::x, &Rect::w, size, gap, true); }
  Rect cut_right(double size, double gap = 0) { return cut(&Rect::x, &Rect::w, size, gap, false); }

 private:
  Rect cut(double Rect::* start, double Rect::* length, double size, double gap, bool from_start) {
    Rect strip = *this;
    strip.*length = std::clamp(size, 0.0, std::max(this->*length, 0.0));
    if (!from_start) strip.*start += this->*length - strip.*length;
    const double taken = std::min(strip.*length + gap, std::max(this->*length, 0.0));
    if (from_start) this->*start += taken;
    this->*length -= taken;
    return strip;
  }
};

}  // namespace warpscope
