#pragma once

#include "draw/figure.h"

namespace warpscope::web {

/// Sends figures to the page as lists of numbers, which web/src/page/painter.ts reads. A bitmap's
/// pixels are sent only if the previous figure did not have that bitmap.
class DisplayList {
 public:
  explicit DisplayList(const Fonts& fonts) : fonts_(fonts) {}

  void send(const Figure& figure);

  void operator()(const Box& box);
  void operator()(const Line& line);
  void operator()(const Text& text);
  void operator()(const HeatMap& map);
  void operator()(const Image& image);
  void operator()(const Clip& clip);

 private:
  enum class Kind : uint8_t { box, line, text, picture, clip, end_of_clip };
  struct Picture {
    std::shared_ptr<const void> data;
    std::vector<double> key;
    int number = 0;
  };

  void add(Kind kind) { numbers_.push_back(static_cast<int>(kind)); }
  void add(const Rect& rect) { numbers_.insert(numbers_.end(), {rect.x, rect.y, rect.w, rect.h}); }
  void add(Colour colour);
  void add_picture(const Rect& rect, Picture picture, bool is_smooth,
                   const std::function<Bitmap()>& make);

  const Fonts& fonts_;
  std::vector<double> numbers_;
  std::string texts_;
  std::vector<Picture> before_;
  std::vector<Picture> pictures_;
  int pictures_made_ = 0;
};

}  // namespace warpscope::web
