#include "app/annotations.h"

namespace warpscope {

Annotations::InkTarget Annotations::target_of_slide(size_t slide) const {
  const Presentation& shown = *presentation_;
  return {shown.lesson->files.front(), shown.lesson->steps[shown.slides[slide].step].title, slide};
}

Annotations::InkTarget Annotations::target() const {
  if (presentation_) return target_of_slide(presentation_->at);
  return {{},
          workspace_.scene().config.name() + " " + workspace_.layout().only,
          static_cast<size_t>(workspace_.layout().page)};
}

const Annotations::InkLayer* Annotations::layer() const {
  if (layers_.empty()) return nullptr;
  const auto found = std::ranges::find(layers_, target(), &InkLayer::target);
  return found == layers_.end() ? nullptr : &*found;
}

void Annotations::draw_to(Point point, const Rect& area, bool starts_stroke) {
  const InkTarget now = target();
  if (layer() == nullptr) {
    // Ink is kept for only one lesson, and for only one picture outside lessons.
    std::erase_if(layers_, [&](const InkLayer& old) {
      const fs::path& lesson = old.target.lesson;
      return now.lesson.empty() ? lesson.empty() : !lesson.empty() && lesson != now.lesson;
    });
    layers_.push_back({now});
  }
  auto& strokes = std::ranges::find(layers_, now, &InkLayer::target)->strokes;
  const Point share{std::clamp((point.x - area.x) / area.w, 0.0, 1.0),
                    std::clamp((point.y - area.y) / area.h, 0.0, 1.0)};
  // A click alone leaves a dot.
  if (starts_stroke || strokes.empty()) strokes.push_back({{share.x - 0.002, share.y}});
  const Point last = strokes.back().back();
  if (std::hypot(share.x - last.x, share.y - last.y) > 0.0015) strokes.back().push_back(share);
}

void Annotations::erase() {
  std::erase_if(layers_, [now = target()](const InkLayer& one) { return one.target == now; });
}

std::vector<Primitive> Annotations::ink_in(const Rect& area) const {
  std::vector<Primitive> ink;
  const InkLayer* const current = layer();
  if (current == nullptr) return ink;
  for (const std::vector<Point>& stroke : current->strokes) {
    Line line{{}, pen_colour(), std::max(area.h / 170, 3.0)};
    for (const Point& share : stroke) line.points.push_back(area.at(share.x, share.y));
    ink.emplace_back(std::move(line));
  }
  return ink;
}

void Annotations::record_page(SlidePage page) {
  const auto current = std::ranges::find(layers_, target(), &InkLayer::target);
  if (current == layers_.end()) return;
  page.ink = ink_in(page.area);
  // A slide that has just come back has no results yet, so its earlier picture stays.
  if (current->page && current->page->area == page.area && !current->target.lesson.empty() &&
      workspace_.results().is_awaited(workspace_.needs())) {
    current->page->ink = page.ink;
    return;
  }
  current->page = std::move(page);
  current->shown = workspace_.arrangement();
}

const SlidePage* Annotations::page() const {
  const InkLayer* const current = layer();
  return current != nullptr && current->page ? &*current->page : nullptr;
}

std::optional<Arrangement> Annotations::scene_under_ink() const {
  const InkLayer* const current = layer();
  return current != nullptr ? current->shown : std::nullopt;
}

std::map<size_t, SlidePage> Annotations::drawn_slides() const {
  std::map<size_t, SlidePage> pages;
  for (const InkLayer& one : layers_) {
    const size_t slide = one.target.slide;
    if (one.page && slide < presentation_->slides.size() && one.target == target_of_slide(slide))
      pages[slide] = *one.page;
  }
  return pages;
}

}  // namespace warpscope
