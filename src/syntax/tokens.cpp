#include "syntax/tokens.h"

#include <algorithm>

namespace warpscope::source {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool in_word(char letter) {
  return is_digit(letter) || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || letter == '_' ||
         letter == '$' || static_cast<uint8_t>(letter) >= 0x80;
}

/// The position just after the next `end`, or the size of `text` if there is none.
size_t through(std::string_view text, std::string_view end, size_t from) {
  const size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

/// Returns 0 if `text` does not start with a comment.
size_t comment_length(std::string_view text) {
  if (text.starts_with("/*")) return through(text, "*/", 2);
  if (!text.starts_with("//")) return 0;
  size_t length = 2;
  while (length < text.size() && (text[length] != '\n' || text[length - 1] == '\\')) ++length;
  return length;
}

/// A quote that is never closed ends with its line, because an `#if 0` block may contain prose.
size_t quoted_length(std::string_view text) {
  size_t length = 1;
  while (length < text.size() && text[length] != '\n') {
    if (text[length] == text.front()) return length + 1;
    length += text[length] == '\\' ? 2 : 1;
  }
  return std::min(length, text.size());
}

size_t directive_length(std::string_view text) {
  size_t length = 1;
  while (length < text.size() && (text[length] != '\n' || text[length - 1] == '\\')) {
    const std::string_view rest = text.substr(length);
    length += rest.front() == '"' ? quoted_length(rest) : std::max<size_t>(comment_length(rest), 1);
  }
  return length;
}

size_t number_length(std::string_view text) {
  size_t length = 1;
  for (; length < text.size(); ++length) {
    const char letter = text[length];
    const bool is_exponents_sign =
        (letter == '-' || letter == '+') && (text[length - 1] | 0x20) == 'e';
    if (!in_word(letter) && letter != '.' && letter != '\'' && !is_exponents_sign) break;
  }
  return length;
}

Token next_token(std::string_view text, bool starts_line) {
  const char first = text.front();
  if (first == '#' && starts_line)
    return {Token::Kind::directive, text.substr(0, directive_length(text))};
  if (first == '"' || first == '\'')
    return {Token::Kind::quoted, text.substr(0, quoted_length(text))};
  if (is_digit(first) || (first == '.' && text.size() > 1 && is_digit(text[1])))
    return {Token::Kind::number, text.substr(0, number_length(text))};
  if (!in_word(first))
    return {Token::Kind::symbol, text.substr(0, text.starts_with("<<<")  ? 3
                                                : text.starts_with("::") ? 2
                                                                         : 1)};
  const std::string_view word =
      text.substr(0, std::ranges::find_if_not(text, in_word) - text.begin());
  const std::string_view after = text.substr(word.size(), 18);
  if (is_one_of(word, {"R", "LR", "uR", "UR", "u8R"}) && after.starts_with('"') &&
      after.find('(') != std::string_view::npos) {
    const std::string end = ")" + std::string(after.substr(1, after.find('(') - 1)) + "\"";
    return {Token::Kind::quoted, text.substr(0, through(text, end, word.size()))};
  }
  return {Token::Kind::word, word};
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  int line = 1;
  bool starts_line = true;
  while (!source.empty()) {
    size_t length = comment_length(source);
    if (length == 0 &&
        (static_cast<uint8_t>(source.front()) <= ' ' || source.starts_with("\\\n"))) {
      length = 1;
      starts_line = starts_line || source.front() == '\n';
    } else if (length == 0) {
      tokens.push_back(next_token(source, starts_line));
      tokens.back().line = line;
      length = tokens.back().text.size();
      starts_line = false;
    }
    line += static_cast<int>(std::ranges::count(source.substr(0, length), '\n'));
    source.remove_prefix(length);
  }
  return tokens;
}

std::vector<std::string_view> comments_in(std::string_view source) {
  std::vector<std::string_view> comments;
  while (!source.empty()) {
    const size_t length = comment_length(source);
    if (length > 0) comments.push_back(source.substr(0, length));
    source.remove_prefix(length > 0 ? length : next_token(source, false).text.size());
  }
  return comments;
}

std::string_view before_line_comment(std::string_view line) {
  const std::vector<std::string_view> comments = comments_in(line);
  if (!comments.empty() && comments.back().starts_with("//"))
    line.remove_suffix(comments.back().size());
  return line;
}

std::string without_layout(std::string_view source) {
  std::string text;
  const auto append = [&](Tokens tokens, size_t at) {
    // A space changes the meaning only in "a + +b" and its kin, and in "#define f (x)".
    const std::string_view token = tokens[at].text;
    const bool touches = at > 0 && std::to_address(tokens[at - 1].text.end()) == token.data();
    const bool is_doubled = is_one_of(token, {"+", "-", "&"}) && text_at(tokens, at - 1) == token;
    const bool opens_parameters = at == 2 && tokens[0] == "define" && token == "(";
    text.append(touches && (is_doubled || opens_parameters) ? "" : " ").append(token);
  };
  const std::vector<Token> tokens = tokenize(source);
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].kind != Token::Kind::directive) {
      append(tokens, at);
      continue;
    }
    const std::vector<Token> words = tokenize(tokens[at].text.substr(1));
    text += "\n#";
    for (size_t word = 0; word < words.size(); ++word) append(words, word);
    text += '\n';
  }
  return text;
}

size_t closing(Tokens tokens, size_t open) {
  const bool is_angle = text_at(tokens, open) == "<";
  int depth = 0;
  int angles = 0;
  for (size_t at = open; at < tokens.size(); ++at) {
    if (tokens[at].kind != Token::Kind::symbol) continue;
    const char symbol = tokens[at].text.front();
    if (is_angle && depth == 0 && (symbol == ';' || symbol == '{')) break;
    if (symbol == '(' || symbol == '[' || symbol == '{') ++depth;
    if (symbol == ')' || symbol == ']' || symbol == '}') --depth;
    if (is_angle && depth == 0)
      angles += static_cast<int>(tokens[at] == "<") - static_cast<int>(symbol == '>');
    if (depth < 0) break;
    if (depth == 0 && angles == 0) return at;
  }
  return tokens.size();
}

Tokens inside(Tokens tokens, size_t open) {
  if (open >= tokens.size()) return {};
  return tokens.subspan(open + 1, std::max(closing(tokens, open), open + 1) - open - 1);
}

std::vector<Tokens> split_at_commas(Tokens tokens, bool in_types) {
  std::vector<Tokens> parts;
  size_t start = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (is_one_of(tokens[at].text, {"(", "[", "{"}) || (in_types && tokens[at] == "<")) {
      if (const size_t end = closing(tokens, at); end < tokens.size()) at = end;
    } else if (tokens[at] == ",") {
      parts.push_back(tokens.subspan(start, at - start));
      start = at + 1;
    }
  }
  if (start < tokens.size()) parts.push_back(tokens.subspan(start));
  return parts;
}

Tokens first_expression(Tokens tokens) {
  size_t end = 0;
  for (; end < tokens.size() && !is_one_of(tokens[end].text, {",", ";", ")", "}"}); ++end) {
    if (is_one_of(tokens[end].text, {"(", "{", "["})) end = closing(tokens, end);
  }
  return tokens.first(std::min(end, tokens.size()));
}

bool has(Tokens tokens, std::string_view text) {
  return std::ranges::find(tokens, text, &Token::text) != tokens.end();
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

std::string text_of(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (!text.empty() && in_word(token.text.front()) &&
        (in_word(text.back()) || text.back() == '*' || text.back() == ','))
      text += ' ';
    text += token.text;
  }
  return text;
}

std::string as_written(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    const char* const start = tokens.front().text.data();
    while (start + text.size() < token.text.data()) {
      const char skipped = start[text.size()];
      text += static_cast<uint8_t>(skipped) <= ' ' ? skipped : ' ';
    }
    text += token.text;
  }
  return text;
}

}  // namespace warpscope::source
