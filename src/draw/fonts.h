#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "platform/files.h"

namespace warpscope {

/// The font `symbols` is the fallback for characters that another font lacks.
enum class Font : uint8_t { regular, bold, mono, italic, symbols };
constexpr std::array all_fonts{Font::regular, Font::bold, Font::mono, Font::italic, Font::symbols};
constexpr std::array font_files{"regular.ttf", "bold.ttf", "mono.ttf", "italic.ttf", "symbols.ttf"};

/// The fonts' files and metrics. Sizes are in pixels per em. The window and all exported files
/// place letters by these widths, without kerning, so that their layouts agree.
class Fonts {
 public:
  struct Face {
    std::string bytes;
    std::vector<float> advances;  ///< By code point. The first is used for missing characters.
    std::vector<bool> is_there;
    double ascent = 0;
    double descent = 0;
  };

  using Faces = std::array<Face, all_fonts.size()>;

  explicit Fonts(const fs::path& folder);
  /// Uses metrics that were measured elsewhere. A live page has no FreeType.
  explicit Fonts(Faces faces) : faces_(std::move(faces)) {}

  const Faces& faces() const { return faces_; }
  const std::string& file_bytes(Font font) const { return face(font).bytes; }
  double width(std::string_view text, Font font, double size) const;
  bool has(Font font, char32_t character) const;
  /// Removes and returns the longest start of `text` that one font can show: either `wanted` or the
  /// fallback.
  std::pair<std::string_view, Font> take_run(std::string_view& text, Font wanted) const;
  /// The extent above and below the baseline, in ems.
  double ascent(Font font) const { return face(font).ascent; }
  double descent(Font font) const { return face(font).descent; }

 private:
  const Face& face(Font font) const { return faces_[static_cast<size_t>(font)]; }

  Faces faces_;
};

}  // namespace warpscope
