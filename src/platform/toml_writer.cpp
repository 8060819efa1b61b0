#include "platform/toml_writer.h"

#include <algorithm>

#include "base/text.h"
#include "platform/encoding.h"

namespace warpscope {
namespace {

bool is_control(char letter) { return (letter >= 0 && letter < ' ') || letter == '\x7f'; }

}  // namespace

std::string toml_quoted(std::string_view text) {
  std::string out = "\"";
  for (const char letter : decode_text(text)) {
    if (letter == '"' || letter == '\\') out += '\\';
    out += is_control(letter) ? fmt::format("\\u{:04x}", int{letter}) : std::string(1, letter);
  }
  return out + '"';
}

void TomlWriter::text(std::string_view key, std::string_view value) {
  // Code is written as a literal string, without escapes, wherever TOML allows it.
  const bool is_verbatim = value.find('\n') != std::string_view::npos &&
                           value.find("'''") == std::string_view::npos && !value.ends_with('\'') &&
                           std::ranges::none_of(value, [](char letter) {
                             return is_control(letter) && letter != '\n' && letter != '\t';
                           });
  plain(key, is_verbatim ? "'''\n" + decode_text(value) + "'''" : toml_quoted(value));
}

void TomlWriter::texts(std::string_view key, const std::vector<std::string>& values) {
  std::vector<std::string> quoted(values.size());
  std::ranges::transform(values, quoted.begin(), toml_quoted);
  if (!values.empty()) plain(key, "[" + join(quoted, ", ") + "]");
}

void TomlWriter::choice(std::string_view key, size_t index, std::string_view names) {
  text(key, split(names, ' ').at(index));
}

}  // namespace warpscope
