#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "export/movie.h"
#include "export/pdf.h"
#include "export/pptx.h"

namespace warpscope {

enum class FileKind : uint8_t { png, svg, pdf, pptx, gif, mp4 };
constexpr bool is_film(FileKind kind) { return kind >= FileKind::gif; }
/// Returns the file type that the name's extension stands for.
FileKind kind_of(const fs::path& file);

/// Writes a sequence of figures in the form that the file type calls for: as the pages of a PDF or
/// a slide deck, as the steps of a film, or as one PNG or SVG file each. Every file is replaced
/// atomically.
class PictureFiles {
 public:
  struct Options {
    fs::path file;
    /// If these two numbers differ, each PNG or SVG file gets its number in its name.
    size_t first_number = 0;
    size_t last_number = 0;
    double seconds_per_step = 1;
    std::string title;
    bool moves = true;
  };

  /// Fails at once if the file cannot be written, before any figure is computed.
  PictureFiles(const Fonts& fonts, const Options& options, std::stop_token stop);

  void add(const Figure& figure, const std::string& bookmark = {});
  /// Adds a slide. A slide that the user has drawn on is scaled to fit `format`.
  void add(const SlidePage& page, const PictureFormat& format, const std::string& bookmark);
  /// Returns the files that were written.
  std::vector<fs::path> finish();

 private:
  const Fonts& fonts_;
  Options options_;
  FileKind kind_;
  std::stop_token stop_;
  std::optional<PdfWriter> pdf_;
  std::optional<PptxWriter> deck_;
  std::optional<MovieWriter> movie_;
  std::vector<fs::path> written_;
};

}  // namespace warpscope
