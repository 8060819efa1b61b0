#pragma once

#include "figure/view.h"

namespace warpscope::figure {

enum class Page : uint8_t { overview, step, chip, explore, check };

/// Which views a figure has.
struct Layout {
  Page page = Page::overview;
  std::string only;  ///< the name of a view that has all the room

  std::vector<std::string> view_names() const;
  experiment::NeedSet needs() const;
  bool operator==(const Layout&) const = default;
};

/// Draws the views into `area` of the canvas's figure. With `pinned`, that stands on the left.
void draw_layout(Canvas& canvas, const Rect& area, const Layout& layout,
                 const experiment::Exhibit& exhibit, const experiment::Exhibit* pinned,
                 const Target& pointed);

/// How a picture for a slide looks.
struct PictureFormat {
  int width = 1920;
  int height = 1080;
  bool dark = false;
  bool projector = false;
  bool transparent = false;
  std::shared_ptr<const Catalogue> catalogue;  ///< null for English

  Figure empty_figure() const;
  Style style(const Layout& layout) const;
};

/// A whole picture, without controls, and with the launch named in it.
Figure make_picture(const Fonts& fonts, const PictureFormat& format, const Layout& layout,
                    const experiment::Exhibit& exhibit, const experiment::Exhibit* pinned);

}  // namespace warpscope::figure
