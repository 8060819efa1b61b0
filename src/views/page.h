#pragma once

#include "scene/arrangement.h"
#include "views/all_views.h"
#include "views/view.h"

namespace warpscope {

std::vector<std::string> view_names(const Layout& layout);
NeedSet needs_of(const Layout& layout);
/// Returns the name of the view that says most about the kernel: "fragments", "flow" or "tiles".
std::string_view best_picture_of(const Results& results);

/// Draws the layout's views into `area` of the canvas's figure. If there are `pinned` results, the
/// area is split, and those are drawn on the left.
void draw_layout(Canvas& canvas, const Rect& area, const Layout& layout, const Results& results,
                 const Results* pinned, const Hover& pointed);

/// The size, theme and language of an exported picture.
struct PictureFormat {
  int width = 1920;
  int height = 1080;
  bool dark = false;
  bool projector = false;
  bool transparent = false;
  std::shared_ptr<const Translator> translator;  ///< Null for English.
  /// Whether to leave out titles, captions and sources.
  bool is_bare = false;

  Figure empty_figure() const;
  Style style(const Layout& layout) const;
};

/// Draws a complete picture for export. It has no controls, and it names the launch.
Figure make_picture(const Fonts& fonts, const PictureFormat& format, const Layout& layout,
                    const Results& results, const Results* pinned);

}  // namespace warpscope
