#pragma once

#include <optional>
#include <string_view>

#include "data/array.h"

/// These functions split a table into lines and cells. They copy nothing, so a large table needs no
/// extra memory.
namespace warpscope::csv {

/// Removes the first line from `text`, and returns it.
std::string_view take_line(std::string_view& text);

/// Returns the cell without the quotes and spaces around it.
std::string_view bare(std::string_view cell);

/// Calls `visit(column, cell)` for each cell, and returns how many there are.
template <class Visit>
size_t for_each_cell(std::string_view line, char separator, Visit visit) {
  size_t column = 0;
  size_t start = 0;
  bool is_quoted = false;
  for (size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') is_quoted = !is_quoted;
    if (at < line.size() && (line[at] != separator || is_quoted)) continue;
    if (separator != ' ' || at > start) visit(column++, bare(line.substr(start, at - start)));
    start = at + 1;
  }
  return column;
}

/// Parses the cell as a number, whose decimal mark may be a point or a comma.
std::optional<Exact> number_in(std::string_view cell, ElementType type = ElementType::f64);

/// Recognizes a spreadsheet's error, such as #DIV/0! or the ######## of a narrow column, so that it
/// is not mistaken for a comment.
bool is_sheet_error(std::string_view cell);

/// Recognizes words such as NA and null, so that they are not mistaken for a heading.
bool stands_for_missing_value(std::string_view cell);

/// Returns whether the cell's comma could be a thousands separator, as in "1,234".
bool could_be_grouped(std::string_view cell);

bool is_comment(std::string_view line);

/// Guesses the separator from the last row of numbers, because a title or a comment may contain
/// anything.
char find_separator(std::string_view text);

}  // namespace warpscope::csv
