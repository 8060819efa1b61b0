#include "data/csv_cells.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace warpscope::csv {
namespace {

constexpr auto nowhere = std::string_view::npos;

}  // namespace

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view bare(std::string_view cell) {
  const auto is_plain = [](char letter) { return letter > '"' && letter < 0x7f; };
  if (!cell.empty() && is_plain(cell.front()) && is_plain(cell.back())) return cell;
  for (size_t before = 0; before != cell.size();) {
    before = cell.size();
    for (const std::string_view filler : {" ", "\t", "\"", "\u00a0", "\u202f"}) {
      if (cell.starts_with(filler)) cell.remove_prefix(filler.size());
      if (cell.ends_with(filler)) cell.remove_suffix(filler.size());
    }
  }
  return cell;
}

std::optional<Exact> number_in(std::string_view cell, ElementType type) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.find_first_of(",\xe2") == nowhere) return parse_exactly(cell, type);
  return parse_exactly(replace_all(replace_all(cell, "\u2212", "-"), ",", "."), type);
}

bool is_sheet_error(std::string_view cell) {
  if (!cell.starts_with('#') || cell.size() < 2) return false;
  const bool is_in_capitals = std::ranges::none_of(
      cell, [](char letter) { return letter == ' ' || (letter >= 'a' && letter <= 'z'); });
  return cell.find_first_not_of('#') == nowhere || lower_case(cell) == "#n/a" ||
         (is_in_capitals && cell.size() > 2 && cell.find_first_of("123456789-=*_.") == nowhere);
}

bool stands_for_missing_value(std::string_view cell) {
  constexpr auto words = std::to_array<std::string_view>(
      {"na", "n/a", "n.a.", "<na>", "nat", "null", "none", "nil", "missing", "nv", "k.a.", "-",
       "--", ".", "?", "\\n", "\u2013", "\u2014"});
  return std::ranges::find(words, lower_case(cell)) != words.end() || cell.starts_with("Err:");
}

bool could_be_grouped(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const size_t at = cell.find(',');
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell.front() != '0' &&
         cell.find_first_of("eE") == nowhere;
}

bool is_comment(std::string_view line) {
  line = bare(line);
  if (!line.starts_with('#')) return false;
  const std::string_view first = line.substr(0, line.find_first_of(",;|\t\" "));
  if (!is_sheet_error(first)) return true;
  // "## Results" is a comment, but "######## 1.5" is a row.
  const std::string_view rest = line.substr(first.size());
  return rest.starts_with(' ') && !number_in(rest.substr(rest.rfind(' ') + 1));
}

char find_separator(std::string_view text) {
  if (text.starts_with("sep=") && text.size() > 4) return text[4];
  std::string_view last;
  while (!text.empty() && (last.find_first_of("0123456789") == nowhere || is_comment(last))) {
    const size_t end = text.rfind('\n');
    last = text.substr(end + 1);
    text = text.substr(0, end == nowhere ? 0 : end);
  }
  // The line is trimmed first, because a tab at its end may be accidental.
  for (const char separator : {'\t', ';', '|'}) {
    if (trim(last).find(separator) != nowhere) return separator;
  }
  // The commas in "1,5 2,5" are decimal marks, but the comma in "1, 5" is a separator.
  bool has_loose_comma = false;
  const size_t cells = for_each_cell(trim(last), ' ', [&](size_t, std::string_view cell) {
    has_loose_comma = has_loose_comma || cell.starts_with(',') || cell.ends_with(',') ||
                      std::ranges::count(cell, ',') > 1;
  });
  return cells > 1 && !has_loose_comma ? ' ' : ',';
}

}  // namespace warpscope::csv
