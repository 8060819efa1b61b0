#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Reads CUDA C++ just far enough to tell its host code from its device code. Nothing here fails:
/// what makes no sense is left for the compiler to complain about.
namespace warpscope::source {

struct Token {
  enum class Kind : uint8_t { word, number, text, symbol, directive };

  Kind kind = Kind::symbol;
  std::string_view text;  ///< within the source; for a directive, all of its lines
  int line = 0;

  bool is_word() const { return kind == Kind::word; }
  bool operator==(std::string_view other) const { return text == other; }
};
using Tokens = std::span<const Token>;

/// Without comments. Of symbols, only "::" and "<<<" have several characters.
std::vector<Token> tokenize(std::string_view source);

/// The index of the bracket that closes the one at `open`, or the size. It may be a template's.
size_t closing(Tokens tokens, size_t open);
/// What stands between the bracket at `open` and its partner.
Tokens inside(Tokens tokens, size_t open);
/// Cuts at the commas outside brackets; `in_types` counts < and > among those.
std::vector<Tokens> split_at_commas(Tokens tokens, bool in_types = false);

/// Up to the comma, semicolon or bracket that ends it.
Tokens first_expression(Tokens tokens);

/// The text of the token at `index`, or nothing beyond the ends.
inline std::string_view text_at(Tokens tokens, size_t index) {
  return index < tokens.size() ? tokens[index].text : std::string_view();
}
bool has(Tokens tokens, std::string_view text);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);
/// "const float*"
std::string text_of(Tokens tokens);

}  // namespace warpscope::source
