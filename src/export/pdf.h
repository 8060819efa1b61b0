#pragma once

#include <memory>
#include <string>

#include "draw/figure.h"

namespace warpscope {

/// Writes a PDF file with real text and embedded fonts. A page is as wide as a slide, which is 13⅓
/// inches.
class PdfWriter {
 public:
  PdfWriter(const Fonts& fonts, const std::string& title);
  ~PdfWriter();

  /// Adds a page. If it has a `bookmark`, the page is listed in the document's outline.
  void add_page(const Figure& figure, const std::string& bookmark = {});
  /// Returns the file's bytes. No page can be added afterwards.
  std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpscope
