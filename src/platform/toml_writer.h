#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace warpscope {

/// Writes what a TomlTable reads. The keys of a table must come before the tables inside it.
class TomlWriter {
 public:
  void begin_table(const std::string& name) { text_ += "\n[" + name + "]\n"; }
  void begin_list_entry(const std::string& name) { begin_table("[" + name + "]"); }

  /// Writes a number or a Boolean, which needs no quotes.
  template <class Value>
  void plain(std::string_view key, Value value) {
    text_ += fmt::format("{} = {}\n", key, value);
  }
  void text(std::string_view key, std::string_view value);
  /// An empty list is left out.
  void texts(std::string_view key, const std::vector<std::string>& values);
  void choice(std::string_view key, size_t index, std::string_view names);

  const std::string& result() const { return text_; }

 private:
  std::string text_;
};

/// Quotes and escapes `text` as a one-line TOML string.
std::string toml_quoted(std::string_view text);

}  // namespace warpscope
