#include "web/display_list.h"

#include "export/shapes.h"
#include "web/host.h"

namespace warpscope::web {
namespace {

template <class Number>
std::string_view bytes_in(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

}  // namespace

void DisplayList::send(const Figure& figure) {
  numbers_ = {figure.width, figure.height};
  texts_.clear();
  before_ = std::exchange(pictures_, {});
  for (const Primitive& shape : figure.shapes) std::visit(*this, shape);
  host::send("shapes", bytes_in(numbers_));
  host::send("texts", texts_);
}

void DisplayList::add(Colour colour) {
  numbers_.push_back(uint32_t{colour.r} << 24 | colour.g << 16 | colour.b << 8 | colour.a);
}

void DisplayList::operator()(const Box& box) {
  add(Kind::box);
  add(box.radius > 0 ? box.rect : box.rect.snapped());
  add(box.stroke_width > 0 ? box.stroke : box.fill);
  numbers_.insert(numbers_.end(),
                  {box.stroke_width, std::min({box.radius, box.rect.w / 2, box.rect.h / 2})});
}

void DisplayList::operator()(const Line& line) {
  add(Kind::line);
  add(line.colour);
  numbers_.insert(numbers_.end(), {line.width, static_cast<double>(line.points.size())});
  for (const Point& point : line.points) numbers_.insert(numbers_.end(), {point.x, point.y});
}

void DisplayList::operator()(const Text& text) {
  add(Kind::text);
  add(text.colour);
  numbers_.insert(numbers_.end(), {text.baseline.x, text.baseline.y, static_cast<double>(text.font),
                                   text.size, fonts_.width(text.text, text.font, text.size)});
  texts_ += printable(text.text) + '\n';
}

void DisplayList::add_picture(const Rect& rect, Picture picture, bool is_smooth,
                              const std::function<Bitmap()>& make) {
  const auto known = std::ranges::find_if(before_, [&](const Picture& old) {
    return old.data && old.data == picture.data && old.key == picture.key;
  });
  picture.number = known != before_.end() ? known->number : ++pictures_made_;
  if (known == before_.end()) {
    const Bitmap bitmap = make();
    host::send(fmt::format("picture {} {}", picture.number, bitmap.width),
               bytes_in(with_red_and_blue_swapped(bitmap.pixels)));
  }
  add(Kind::picture);
  add(rect);
  numbers_.insert(numbers_.end(), {static_cast<double>(picture.number), is_smooth ? 1.0 : 0.0});
  pictures_.push_back(std::move(picture));
}

void DisplayList::operator()(const HeatMap& map) {
  Picture picture{map.data, map.key};
  picture.key.insert(picture.key.end(), {1.0 * map.columns, 1.0 * map.rows,
                                         static_cast<double>(map.map), map.least, map.most});
  add_picture(map.rect, std::move(picture), false, [&] { return bitmap_of(map, false); });
}

void DisplayList::operator()(const Image& image) {
  add_picture(image.rect, {image.bitmap}, true, [&] { return *image.bitmap; });
}

void DisplayList::operator()(const Clip& clip) {
  add(clip.rect ? Kind::clip : Kind::end_of_clip);
  if (clip.rect) add(clip.rect->snapped());
}

}  // namespace warpscope::web
