#pragma once

#include <cmath>
#include <utility>
#include "base/hash.h"
#include "base/message.h"
#include "draw/figure.h"
#include "platform/translator.h"

namespace warpscope {

/// The one scale for gaps, margins, corners and small marks, in tenths of Style::em.
enum class Space : uint8_t {
  hair = 1,
  tight = 2,
  small = 3,
  medium = 4,
  large = 6,
  full = 10,
  wide = 15
};

/// Sizes in pixels.
struct Style {
  Theme theme = light_theme();
  double em = 18;     ///< ordinary text, and the unit of all spacing
  double small = 16;  ///< labels
  double tiny = 13;   ///< values in cells; what would need less is left out
  double stroke = 1.5;
  bool transparent = false;
  const Translator* translator = nullptr;  ///< null for English
  bool is_bare = false;                    ///< a view has no title, caption or footer
  bool is_narrow = false;                  ///< as on a phone, all stands one below the other

  double space(Space step) const { return static_cast<int>(step) * em / 10; }
  /// The size of a title's text.
  double heading() const { return std::round(1.12 * em); }
  Style scaled(double factor) const;
};

/// For a picture of `width` by `height`. Text is larger where a view has it to itself.
Style style_for(double width, double height, bool dark, bool projector, bool single_view);

enum class Align : uint8_t { left, centre, right };

/// How text looks. Without a size it is small, and without a colour, ink.
struct Pen {
  double size = 0;
  Font font = Font::regular;
  Colour colour;
  Align align = Align::left;
};

/// From one line of a paragraph to the next, in sizes of its text.
constexpr double line_pitch = 1.25;

/// A name from the code, which a canvas sets in the code's font.
Message code_name(const Message& name);

/// A key for shapes, from what they stand for.
template <class... Numbers>
uint64_t key_of(std::string_view kind, Numbers... numbers) {
  uint64_t key = text_hash(kind);
  ((key = random_bits(key ^ static_cast<uint64_t>(numbers))), ...);
  return key;
}

/// What the views draw with.
class Canvas {
 public:
  Canvas(Figure& figure, const Fonts& fonts, const Style& style)
      : figure_(figure), fonts_(fonts), style_(style) {}

  const Style& style() const { return style_; }
  const Theme& theme() const { return style_.theme; }
  double em() const { return style_.em; }
  double space(Space step) const { return style_.space(step); }
  /// For how large a part may get, or needs to be.
  double ems(int count) const { return count * style_.em; }
  /// The height that a line of small text needs.
  double row() const { return 1.3 * style_.small; }
  Figure& figure() { return figure_; }

  void fill(const Rect& rect, Colour colour, double radius = 0);
  /// `weight` multiplies the style's stroke.
  void outline(const Rect& rect, Colour colour, double weight = 1, double radius = 0);
  /// The mark of what is selected: it stands out on any colour, and is never too small to see.
  void highlight(const Rect& rect);
  void line(std::vector<Point> points, Colour colour, double weight = 1);
  void arrow(Point from, Point to, Colour colour, double weight = 1);
  /// Leaves a gap wherever it would cross text that is there already.
  void arrow_behind_text(Point from, Point to, Colour colour);
  void dot(Point centre, double radius, Colour colour);
  void hatch(const Rect& rect, Colour colour);
  void clip(std::optional<Rect> rect) { figure_.shapes.emplace_back(Clip{rect}); }
  void heat_map(HeatMap map);

  /// What `draw` adds at `place` is one thing of the current view; see Keyed.
  template <class Draw>
  void keyed(uint64_t key, const Rect& place, const std::optional<Rect>& origin, Draw draw) {
    const size_t first = figure_.shapes.size();
    draw();
    figure_.keyed.push_back({in_view(key), place, origin, first, figure_.shapes.size()});
  }
  /// What `draw` adds at `from` is not in the figure, but passes to `to`; see Passing.
  template <class Draw>
  void passing(uint64_t key, const Rect& from, const Rect& to, Draw draw) {
    std::vector<Primitive> still = std::exchange(figure_.shapes, {});
    draw();
    figure_.passing.push_back(
        {in_view(key), from, to, std::exchange(figure_.shapes, std::move(still))});
  }

  double width(const Message& text, const Pen& pen = {}) const;
  /// `anchor` is at the middle of the line's height. Returns the width.
  double text(Point anchor, const Message& text, const Pen& pen = {});
  /// Draws the first of `choices` that fits, at the middle of the height. If none does, the figure
  /// notes that as dropped.
  void label(const Rect& rect, const std::vector<Message>& choices, const Pen& pen = {});
  /// As label, but tiny text will do too.
  void squeeze(const Rect& rect, const std::vector<Message>& choices, const Pen& pen = {});
  // The same for detail that a picture can do without. They return whether it was drawn.
  bool try_label(const Rect& rect, const std::vector<Message>& choices, const Pen& pen = {});
  bool try_squeeze(const Rect& rect, const std::vector<Message>& choices, const Pen& pen = {});
  /// A number in a cell, with as many digits as fit.
  bool value(const Rect& cell, double value, Colour colour);
  /// Whether value() can show, in such a cell, all numbers up to the magnitude `largest`.
  bool fits_value(double cell_width, double cell_height, double largest = 1) const;
  bool fits_digit(double cell_width, double cell_height) const;
  /// The lines are translated already.
  std::vector<std::string> wrap(const Message& text, double most_width, const Pen& pen) const;
  /// Takes the lines that `words` need off the top of `rect`.
  void paragraph(Rect& rect, const Message& words, const Pen& pen = {});

  void hit(const Rect& rect, std::function<Hover(Point)> hover) {
    figure_.hits.push_back({rect, std::move(hover)});
  }
  void hit(const Rect& rect, const Hover& hover) {
    hit(rect, [hover](Point) { return hover; });
  }

 private:
  uint64_t in_view(uint64_t key) const { return key + figure_.views.size(); }
  void note_dropped(const std::string& words);
  double width_as_drawn(std::string_view words, const Pen& pen) const;
  double size_of(const Pen& pen) const { return pen.size > 0 ? pen.size : style_.small; }

  Figure& figure_;
  const Fonts& fonts_;
  Style style_;
};

}  // namespace warpscope
