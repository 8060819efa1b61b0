#include "syntax/call_site.h"

#include <algorithm>

#include "syntax/tokens.h"

namespace warpscope {
namespace {

size_t start_of_line(std::string_view text, int line) {
  size_t at = 0;
  for (; line > 1 && at < text.size(); --line)
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  return at;
}

/// The tokens of `count` lines from line `first` on, without directives. A program may allocate in
/// a long loop, so the rest of its file is not scanned.
std::vector<source::Token> code_on_lines(std::string_view text, int first, int count) {
  text.remove_prefix(start_of_line(text, first));
  std::vector<source::Token> code =
      source::tokenize(text.substr(0, start_of_line(text, count + 1)));
  std::erase_if(code,
                [](const auto& token) { return token.kind == source::Token::Kind::directive; });
  for (source::Token& token : code) token.line += first - 1;
  return code;
}

/// The index of the first token that is one of `texts`, or the number of tokens.
size_t index_of_any(source::Tokens tokens, std::initializer_list<std::string_view> texts) {
  return std::ranges::find_if(
             tokens, [&](const auto& token) { return source::is_one_of(token.text, texts); }) -
         tokens.begin();
}

}  // namespace

WrittenCall find_call(std::string_view text, int line, std::string_view function) {
  constexpr int reach = 8;
  const std::vector<source::Token> code = code_on_lines(text, std::max(line - reach, 1), 2 * reach);
  WrittenCall found;
  for (size_t at = 0; at < code.size() && code[at].line <= line; ++at) {
    if (code[at] != function || source::text_at(code, at + 1) != "(") continue;
    const size_t close = source::closing(code, at + 1);
    if (close < code.size() && code[close].line < line) continue;
    // Debug information has no columns, so two calls on one line cannot be told apart.
    if (found.is_found) return {true, found.is_discarded, {}};
    found.is_found = true;
    found.is_discarded =
        (at == 0 || source::is_one_of(code[at - 1].text, {"else", ";", "{", "}", ")"})) &&
        source::is_one_of(source::text_at(code, close + 1), {";", ","});
    for (const source::Tokens argument : source::split_at_commas(source::inside(code, at + 1)))
      found.arguments.push_back(source::as_written(argument));
  }
  return found;
}

std::string variable_in(std::string_view argument) {
  const std::vector<source::Token> tokens = source::tokenize(argument);
  const size_t cast_end = source::text_at(tokens, 0) == "(" ? index_of_any(tokens, {")"}) + 1 : 0;
  std::string name;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "&") {
      name.clear();
    } else if (at >= cast_end || source::has(tokens, "&")) {
      name += source::is_one_of(tokens[at].text, {"(", ")"}) ? "" : tokens[at].text;
    }
  }
  return name;
}

std::string declared_on(std::string_view text, int line) {
  const std::vector<source::Token> code = code_on_lines(text, line, 1);
  const size_t end = index_of_any(code, {"=", "(", "{"});
  size_t name = end;
  while (name > 0 && !code[name - 1].is_word()) --name;
  if (name-- == 0) return "";
  // Without a type before it, "name(" is a call.
  const bool has_type =
      name > 0 &&
      (code[name - 1].is_word() ? code[name - 1] != "return"
                                : code[name - 1] == ">" && source::text_at(code, name - 2) != "-");
  return source::text_at(code, end) == "(" && !has_type ? "" : std::string(code[name].text);
}

bool assigns_on(std::string_view text, int line) {
  const std::vector<source::Token> code = code_on_lines(text, line, 1);
  return source::text_at(code, index_of_any(code, {"=", "("})) == "=";
}

bool returns_after(std::string_view text, int line, const std::string& variable) {
  return source::as_written(code_on_lines(text, line, 10)).find("return " + variable + ";") !=
         std::string::npos;
}

std::string type_measured_in(std::string_view expression) {
  const std::vector<source::Token> tokens = source::tokenize(expression);
  const size_t open = index_of_any(tokens, {"sizeof"}) + 1;
  return source::text_at(tokens, open) == "(" ? source::as_written(source::inside(tokens, open))
                                              : "";
}

}  // namespace warpscope
