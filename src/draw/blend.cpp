#include "draw/blend.h"

#include <span>
#include <unordered_map>
#include <unordered_set>

namespace warpscope {
namespace {

Rect between(const Rect& from, const Rect& to, double share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share),
          std::lerp(from.w, to.w, share), std::lerp(from.h, to.h, share)};
}

/// Maps shapes from one rectangle to another, and scales their opacity.
struct Move {
  Rect from;
  Rect to;
  double opacity = 1;

  double across() const { return from.w > 0 ? to.w / from.w : 1; }
  double down() const { return from.h > 0 ? to.h / from.h : 1; }
  Point moved(Point point) const {
    return {to.x + (point.x - from.x) * across(), to.y + (point.y - from.y) * down()};
  }
  Colour faded(Colour colour) const {
    colour.a = static_cast<uint8_t>(std::lround(colour.a * opacity));
    return colour;
  }

  void operator()(Box& box) const {
    const Point corner = moved(box.rect.at(0, 0));
    box.rect = {corner.x, corner.y, box.rect.w * across(), box.rect.h * down()};
    box.fill = faded(box.fill);
    box.stroke = faded(box.stroke);
  }
  void operator()(Line& line) const {
    for (Point& point : line.points) point = moved(point);
    line.colour = faded(line.colour);
  }
  /// Text keeps its size, so it is hidden while its shrunken rectangle has no room for it.
  void operator()(Text& text) const {
    text.baseline.x += to.centre().x - from.centre().x;
    text.baseline.y += to.centre().y - from.centre().y;
    text.colour = faded(text.colour);
    const bool fits =
        to.h > text.size && to.w > 0.65 * text.size * static_cast<double>(text.text.size());
    if (!fits && std::min(across(), down()) < 0.8) text.text.clear();
  }
  void operator()(HeatMap& /*map*/) const {}
  void operator()(Image& /*image*/) const {}
  void operator()(Clip& /*clip*/) const {}
};

std::span<const Primitive> shapes_of(const Figure& figure, const KeyedShapes& group) {
  return std::span(figure.shapes).subspan(group.first, group.end - group.first);
}

void add(Figure& figure, std::span<const Primitive> shapes, const Move& move) {
  for (const Primitive& shape : shapes) std::visit(move, figure.shapes.emplace_back(shape));
}

/// A group of keyed shapes of the target figure, on the way to its place.
struct MovingGroup {
  const KeyedShapes* group;
  const KeyedShapes* before;  ///< The same group in the starting figure, or null if it is new.
  Move move;
};

void add(Figure& figure, const Figure& from, const Figure& to, const MovingGroup& one,
         double share) {
  const size_t first = figure.shapes.size();
  add(figure, shapes_of(to, *one.group), one.move);
  figure.keyed.push_back(
      {one.group->key, one.move.to, one.group->origin, first, figure.shapes.size()});
  if (one.before == nullptr) return;
  const std::span earlier = shapes_of(from, *one.before);
  for (size_t i = 0; i < std::min(earlier.size(), figure.shapes.size() - first); ++i) {
    const auto* const old = std::get_if<Box>(&earlier[i]);
    auto* const box = std::get_if<Box>(&figure.shapes[first + i]);
    if (old != nullptr && box != nullptr && old->fill.a > 0 && box->fill.a > 0)
      box->fill = mix(old->fill, box->fill, share);
  }
}

void add_passing(Figure& figure, const Figure& earlier, const Figure& later, double share) {
  std::unordered_set<uint64_t> done;
  for (const TransientShapes& one : earlier.passing) done.insert(one.key);
  for (const TransientShapes& one : later.passing) {
    if (!done.contains(one.key))
      add(figure, one.shapes, {one.from, between(one.from, one.to, share)});
  }
}

}  // namespace

bool can_blend(const Figure& from, const Figure& to) {
  const auto is_same = [](const ViewPlace& a, const ViewPlace& b) {
    return a.name == b.name && a.rect == b.rect;
  };
  return std::ranges::equal(from.views, to.views, is_same) &&
         !(to.keyed.empty() && to.passing.empty() && from.keyed.empty() && from.passing.empty());
}

Figure blend(const Figure& from, const Figure& to, double share) {
  if (share >= 1) return to;
  Figure figure{.width = to.width, .height = to.height, .views = to.views, .time = to.time};
  std::unordered_map<uint64_t, const KeyedShapes*> leaving;
  for (const KeyedShapes& group : from.keyed) leaving[group.key] = &group;

  // Groups that stay in place keep their order of painting. Moving groups are painted on top.
  std::vector<MovingGroup> moving;
  size_t next = 0;
  for (const KeyedShapes& group : to.keyed) {
    figure.shapes.insert(figure.shapes.end(), to.shapes.begin() + next,
                         to.shapes.begin() + group.first);
    next = group.end;
    const auto match = leaving.extract(group.key);
    const KeyedShapes* const before = match ? match.mapped() : nullptr;
    const bool arrives = before == nullptr && group.origin && to.time > from.time;
    const Rect start = before != nullptr ? before->place : arrives ? *group.origin : group.place;
    const MovingGroup one{&group,
                          before,
                          {group.place, between(start, group.place, share),
                           before != nullptr || arrives ? 1 : share}};
    start == group.place ? add(figure, from, to, one, share) : moving.push_back(one);
  }
  figure.shapes.insert(figure.shapes.end(), to.shapes.begin() + next, to.shapes.end());

  for (const KeyedShapes& group : from.keyed) {
    if (!leaving.contains(group.key)) continue;
    const bool goes_back = group.origin && to.time < from.time;
    add(figure, shapes_of(from, group),
        goes_back ? Move{group.place, between(group.place, *group.origin, share)}
                  : Move{group.place, group.place, 1 - share});
  }
  for (const MovingGroup& one : moving) add(figure, from, to, one, share);
  if (to.time > from.time) add_passing(figure, from, to, share);
  if (to.time < from.time) add_passing(figure, to, from, 1 - share);
  return figure;
}

}  // namespace warpscope
