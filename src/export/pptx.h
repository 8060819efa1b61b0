#pragma once

#include "export/zip_file.h"
#include "lesson/slide.h"

namespace warpscope {

/// Writes a PowerPoint file whose titles, text, tables and notes can be edited. Each figure is
/// embedded as SVG, and also as PNG for programs that cannot read SVG.
class PptxWriter {
 public:
  PptxWriter(const Fonts& fonts, std::string title) : fonts_(fonts), title_(std::move(title)) {}

  void add_slide(const SlidePage& page);
  /// Returns the file's bytes. No slide can be added afterwards.
  std::string finish();

 private:
  /// The relationships of one part of the package: the kind and relative path of each part that it
  /// refers to.
  using Links = std::vector<std::pair<std::string, std::string>>;

  /// `path` is relative to the package's root.
  void add_part(const std::string& path, std::string_view type, const std::string& xml,
                const Links& links = {});
  void add_links(const fs::path& part, const Links& links);
  void add_notes(const Prose& notes);
  void add_masters();

  const Fonts& fonts_;
  std::string title_;
  ZipEntries entries_;
  std::string types_;
  int slides_ = 0;
  Theme theme_ = light_theme();
};

}  // namespace warpscope
