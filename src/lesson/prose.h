#pragma once

#include <string>
#include <vector>

#include "draw/fonts.h"

namespace warpscope {

/// A run of text in one style. A line may break at a space, and always breaks at a newline.
struct Span {
  std::string text;
  Font font = Font::regular;
  bool is_literal = false;  ///< In code and mathematics, braces do not mark placeholders.
  double scale = 1;
  double rise = 0;  ///< The height above the baseline, in units of the paragraph's font size.
  /// If this is n > 0, the span starts where the n-th span before it does. That places a
  /// superscript over a subscript.
  int stands_over = 0;

  bool operator==(const Span&) const = default;
};

struct Paragraph {
  enum class Kind : uint8_t { text, heading, code, formula };

  Kind kind = Kind::text;
  int depth = 0;       ///< The number of nested lists that contain the paragraph.
  std::string marker;  ///< "•" or "3." for the first paragraph of a list item, and otherwise empty.
  std::vector<Span> spans;

  bool operator==(const Paragraph&) const = default;
};

/// Formatted text, as it comes from Markdown and before it is broken into lines.
using Prose = std::vector<Paragraph>;

inline Prose plain_prose(const std::string& text, Font font = Font::regular) {
  return text.empty() ? Prose() : Prose{Paragraph{.spans = {Span{text, font}}}};
}

/// Returns the text without formatting, with one line for each paragraph.
inline std::string plain_text(const Prose& prose) {
  std::string text;
  for (const Paragraph& paragraph : prose) {
    if (!text.empty()) text += '\n';
    for (const Span& span : paragraph.spans) text += span.text;
  }
  return text;
}

}  // namespace warpscope
