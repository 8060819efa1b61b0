#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "draw/theme.h"

namespace warpscope {
class AppState;
}

/// Fields for many lines of text, which wrap.
namespace warpscope::ui {

struct Search {
  bool is_open = false;
  bool takes_focus = false;
  std::string wanted;
  size_t current = 0;    ///< among the matches
  bool scrolls = false;  ///< to it, in the next frame

  void open() { is_open = takes_focus = true; }
  /// Where `wanted` stands in `text`, in either case.
  std::vector<size_t> matches_in(const std::string& text) const;
};

/// The text, if it has just been changed. A negative size leaves so much of the window free.
std::optional<std::string> text_area(const char* id, const std::string& current, float width,
                                     float height);

struct CodeStyle {
  Theme theme;
  bool is_cuda = true;
  std::set<int> wrong_lines;
  float room_below = 0;
};

/// Fills the rest of the window, with line numbers, colours and the row for searching.
std::optional<std::string> code_area(AppState& app, const std::string& current,
                                     const CodeStyle& look, Search& search);

}  // namespace warpscope::ui
