#pragma once

#include "app/workspace.h"
#include "lesson/slide.h"

namespace warpscope {

enum class Tool : uint8_t { arrow, pointer, spotlight, pen };
enum class Blank : uint8_t { none, black, white };

/// What a presenter lays over the picture. Each slide of a lesson keeps its own ink.
class Annotations {
 public:
  Annotations(const Workspace& workspace, const std::optional<Presentation>& presentation)
      : workspace_(workspace), presentation_(presentation) {}

  Tool tool = Tool::arrow;
  Blank blank = Blank::none;

  /// `area` is the room of the slide or of the views.
  void draw_to(Point point, const Rect& area, bool starts_stroke);
  void erase();
  bool has_ink() const { return layer() != nullptr; }
  std::vector<Primitive> ink_in(const Rect& area) const;

  /// Notes what lies under the ink. An export laid out afresh would leave the ink beside its mark.
  void record_page(SlidePage page);
  /// What is on screen, with its ink; null without ink.
  const SlidePage* page() const;
  /// As the presenter had left the current slide, if it has ink.
  std::optional<Arrangement> scene_under_ink() const;
  /// Of the lesson that is being presented, by their places.
  std::map<size_t, SlidePage> drawn_slides() const;

 private:
  struct InkTarget {
    fs::path lesson;  ///< empty outside one
    std::string name;
    size_t slide = 0;

    bool operator==(const InkTarget&) const = default;
  };
  struct InkLayer {
    InkTarget target;
    std::vector<std::vector<Point>> strokes;  ///< from 0 to 1 over the area
    std::optional<SlidePage> page;
    std::optional<Arrangement> shown;
  };

  InkTarget target() const;
  InkTarget target_of_slide(size_t slide) const;
  const InkLayer* layer() const;

  const Workspace& workspace_;
  const std::optional<Presentation>& presentation_;
  std::vector<InkLayer> layers_;
};

}  // namespace warpscope
