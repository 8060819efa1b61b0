#pragma once

#include "app/workspace.h"
#include "lesson/slide.h"

namespace warpscope {

/// What the mouse does to the picture. The arrow is the ordinary mouse, which selects.
enum class Tool : uint8_t { arrow, pointer, spotlight, pen };
/// The colour that hides the whole screen, if any.
enum class Blank : uint8_t { none, black, white };

/// What a presenter lays over the picture: a tool, a blank screen, and the pen's ink. Each slide of
/// a lesson keeps its own ink.
class Annotations {
 public:
  Annotations(const Workspace& workspace, const std::optional<Presentation>& presentation)
      : workspace_(workspace), presentation_(presentation) {}

  Tool tool = Tool::arrow;
  Blank blank = Blank::none;

  /// Continues a stroke to `point`, or starts one there. `area` is the room of the slide or views.
  void draw_to(Point point, const Rect& area, bool starts_stroke);
  void erase();
  bool has_ink() const { return layer() != nullptr; }
  std::vector<Primitive> ink_in(const Rect& area) const;

  /// Records the picture under the ink, for exports. A picture that was laid out afresh could move
  /// the marked things away from their ink.
  void record_page(SlidePage page);
  /// The recorded picture with its ink, or null if there is no ink.
  const SlidePage* page() const;
  /// The arrangement in which the presenter left the current slide, if that slide has ink.
  std::optional<Arrangement> scene_under_ink() const;
  /// The slides of the current lesson that have ink, by their indices.
  std::map<size_t, SlidePage> drawn_slides() const;

 private:
  /// What ink belongs to: a slide of a lesson, or else a kernel in a layout.
  struct InkTarget {
    fs::path lesson;  ///< Empty outside a lesson.
    std::string name;
    size_t slide = 0;

    bool operator==(const InkTarget&) const = default;
  };
  struct InkLayer {
    InkTarget target;
    std::vector<std::vector<Point>> strokes;  ///< In fractions of the area.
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
