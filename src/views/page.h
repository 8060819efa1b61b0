#pragma once

#include "scene/arrangement.h"
#include "views/all_views.h"
#include "views/view.h"

namespace warpscope {

std::vector<std::string> view_names(const Layout& layout);
NeedSet needs_of(const Layout& layout);
/// Which of the fragments, the flow and the tiles says most about the kernel.
std::string_view best_picture_of(const Results& results);

/// Draws the views into `area` of the canvas's figure. With `pinned`, that stands on the left.
void draw_layout(Canvas& canvas, const Rect& area, const Layout& layout, const Results& results,
                 const Results* pinned, const Hover& pointed);

/// How a picture for a slide looks.
struct PictureFormat {
  int width = 1920;
  int height = 1080;
  bool dark = false;
  bool projector = false;
  bool transparent = false;
  std::shared_ptr<const Translator> translator;  ///< null for English
  bool is_bare = false;

  Figure empty_figure() const;
  Style style(const Layout& layout) const;
};

/// A whole picture, without controls, and with the launch named in it.
Figure make_picture(const Fonts& fonts, const PictureFormat& format, const Layout& layout,
                    const Results& results, const Results* pinned);

}  // namespace warpscope
