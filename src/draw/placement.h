#pragma once

#include "draw/figure.h"

namespace warpscope {

/// Scales and moves the content of one rectangle to the middle of another, as large as it fits.
class Placement {
 public:
  Placement(const Rect& part, const Rect& room) : from_(part), to_(room.fitting(part.w, part.h)) {}

  double scale() const { return to_.w / from_.w; }
  Point of(Point point) const {
    return {to_.x + scale() * (point.x - from_.x), to_.y + scale() * (point.y - from_.y)};
  }
  Rect of(const Rect& rect) const {
    const Point corner = of(rect.at(0, 0));
    return {corner.x, corner.y, scale() * rect.w, scale() * rect.h};
  }

  /// Adds to `onto` the shapes that lie in the source rectangle, in their new places.
  void copy(const std::vector<Primitive>& shapes, Figure& onto) const;

 private:
  // Each of these moves a shape, and returns whether it is to be kept.
  bool move(Box& box) const;
  bool move(Line& line) const;
  bool move(Text& text) const;
  bool move(HeatMap& map) const { return move(map.rect); }
  bool move(Image& image) const { return move(image.rect); }
  bool move(Clip& clip) const;
  bool move(Rect& rect) const;

  Rect from_;
  Rect to_;
};

}  // namespace warpscope
