#include "views/view.h"

#include "base/error.h"
#include "base/text.h"
#include "views/all_views.h"

namespace warpscope {

Rect Panel::below_title() {
  const Theme& theme = canvas.theme();
  Rect room = rect_.inset(canvas.space(Space::large), canvas.space(Space::small));
  body_ = rect_;
  if (canvas.style().is_bare) return room;
  Rect line = room.cut_top(canvas.space(Space::wide));
  body_.cut_top(line.bottom() - rect_.y);
  const Pen bold{canvas.style().heading(), Font::bold};
  const Rect title = line.cut_left(canvas.width(title_, bold), canvas.space(Space::full));
  canvas.label(title, {title_}, bold);
  canvas.hit(title, {.tooltip = explanation_});
  if (is_behind_) {
    canvas.label(line, {tr("earlier launch"), "…"}, {.colour = theme.muted, .align = Align::right});
  } else {
    canvas.try_squeeze(line, subject_, {.colour = theme.muted, .align = Align::right});
  }
  return room;
}

Rect Panel::frame(const Message& caption, const std::vector<Message>& sources) {
  Rect room = below_title();
  if (canvas.style().is_bare) return canvas.figure().views.back().picture.emplace(room);
  if (!sources.empty()) {
    canvas.squeeze(room.cut_bottom(canvas.row(), canvas.space(Space::tight)), sources,
                   {.colour = canvas.theme().muted});
  }
  // The caption gets a fixed number of lines, so that the picture below does not jump as it
  // changes.
  const size_t lines = room.w > canvas.ems(60) ? 1 : 2;
  Pen pen{canvas.em()};
  if (canvas.wrap(caption, room.w, pen).size() > lines) pen.size = canvas.style().small;
  const double top = room.y;
  canvas.paragraph(room, caption, pen);
  room.cut_top(
      std::max(line_pitch * canvas.em() * static_cast<double>(lines) - (room.y - top), 0.0),
      canvas.space(Space::small));
  canvas.figure().views.back().picture = room;
  return room;
}

void Panel::say(const Message& message) {
  is_behind_ = is_of_other_launch_ = false;
  Rect room = below_title();
  canvas.paragraph(room, message, {.size = canvas.em(), .colour = canvas.theme().muted});
}

void Panel::note_lag(const PartState& part) {
  is_of_other_launch_ =
      is_of_other_launch_ || part.lag != Staleness::same_launch || results.is_of_earlier_text;
  is_behind_ = is_behind_ || is_of_other_launch_ || !part.is_current;
}

void Panel::finish() {
  if (!is_of_other_launch_) return;
  Colour veil = canvas.theme().panel;
  veil.a = 165;
  canvas.fill(body_, veil, canvas.space(Space::medium));
}

Zoom Panel::zoom(std::string_view part) const {
  const auto found = scene.zooms.find(canvas.figure().views.back().name + std::string(part));
  return found == scene.zooms.end() ? Zoom{} : found->second;
}

Colour array_colour(const Launch& launch, size_t allocation) {
  if (launch.allocations[allocation].is_output) return output_colour();
  const auto before = std::span(launch.allocations).first(allocation);
  return input_colour(std::ranges::count(before, false, &Allocation::is_output));
}

}  // namespace warpscope
