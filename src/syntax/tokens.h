#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The syntax library reads CUDA C++ without a compiler. This header is its scanner, which cuts
/// source text into tokens: words, numbers, string literals, symbols and preprocessor directives.
/// A token is a view into the text, so the text must outlive it. Built on the scanner are the
/// evaluator of constant expressions (evaluator.h), the tree of a function's statements
/// (statements.h), and questions about one call in host code (call_site.h).
///
/// Scanning never fails and expands no macros. Invalid code is left for the compiler to report.
namespace warpscope::source {

struct Token {
  enum class Kind : uint8_t { word, number, quoted, symbol, directive };

  Kind kind = Kind::symbol;
  std::string_view text;  ///< A directive is one token, with all of its continuation lines.
  int line = 0;           ///< The line on which the token starts, counted from 1.

  bool is_word() const { return kind == Kind::word; }
  bool operator==(std::string_view other) const { return text == other; }
};
using Tokens = std::span<const Token>;

/// Skips comments. The only symbols with several characters are "::" and "<<<".
std::vector<Token> tokenize(std::string_view source);
/// The comments of `source` with their delimiters, including the comments inside directives.
std::vector<std::string_view> comments_in(std::string_view source);
/// `line` up to the start of its // comment, if it has one.
std::string_view before_line_comment(std::string_view line);
/// A text that is equal for two sources that differ only in comments, spaces and line breaks.
std::string without_layout(std::string_view source);

/// The index of the bracket that closes the one at `open`, or the number of tokens if none does.
/// The bracket may also be the < of a template's arguments.
size_t closing(Tokens tokens, size_t open);
/// The tokens between the bracket at `open` and the one that closes it.
Tokens inside(Tokens tokens, size_t open);
/// Splits at the commas that are outside all brackets. With `in_types`, < and > are brackets too.
std::vector<Tokens> split_at_commas(Tokens tokens, bool in_types = false);

/// The tokens before the first comma, semicolon or closing bracket that is outside all brackets.
Tokens first_expression(Tokens tokens);

/// The text of the token at `index`, or an empty text if `index` is out of range.
inline std::string_view text_at(Tokens tokens, size_t index) {
  return index < tokens.size() ? tokens[index].text : std::string_view();
}
bool has(Tokens tokens, std::string_view text);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);
/// Joins the tokens with as few spaces as a type needs, as in "const float*".
std::string text_of(Tokens tokens);
/// Joins tokens of one source with their original spacing. Comments become spaces.
std::string as_written(Tokens tokens);

}  // namespace warpscope::source
