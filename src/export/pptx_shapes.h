#pragma once

#include "draw/placement.h"
#include "lesson/slide.h"

namespace warpscope {

/// A slide measures 13⅓ by 7½ inches, and an inch has 914,400 of PowerPoint's units.
constexpr Rect pptx_slide{0, 0, 12'192'000, 6'858'000};

/// Writes the shapes of one PowerPoint slide as DrawingML.
class PptxShapes {
 public:
  /// `area` is the part of a figure that fills the slide.
  PptxShapes(const Rect& area, const Theme& theme) : placement_(area, pptx_slide), theme_(theme) {}

  void add_panel(const Rect& place);
  /// `placeholder` holds the attributes of a placeholder, such as type="title". If it is empty, the
  /// text goes into a plain text box.
  void add_text(const TextBlock& block, std::string_view name, std::string_view placeholder = {});
  void add_table(const SlideParts& parts);
  /// `png` and `svg` are the IDs of the slide's relationships to the two image files.
  void add_figure(const Rect& place, const std::string& description, const std::string& png,
                  const std::string& svg);
  void add_line(const Line& line);

  /// Returns the complete <p:cSld> element.
  std::string result() const;

 private:
  std::string position(const Rect& place) const;
  std::string names(std::string_view name, const std::string& description = {});
  std::string paragraphs(const Prose& prose, const Pen& pen) const;
  std::string run(const Span& span, std::string_view text, const Pen& pen) const;

  Placement placement_;
  Theme theme_;
  std::string shapes_;
  int last_id_ = 1;
};

}  // namespace warpscope
