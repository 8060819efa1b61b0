#include "kernels/source/declarations.h"

#include <algorithm>

namespace warpscope::source {
namespace {

using Kind = Declaration::Kind;

/// Whether the parentheses after `word` are something other than a function's parameter list.
bool is_attribute(std::string_view word) {
  return is_one_of(word, {"__launch_bounds__", "__attribute__", "__align__", "alignas", "decltype",
                          "__declspec", "__cluster_dims__", "__maxnreg__", "noexcept", "requires",
                          "__builtin_align__", "sizeof"});
}

/// Recognises a call such as `MAKE_KERNEL(float)` on a line of its own, which needs no semicolon.
bool is_macro_call(Tokens tokens, size_t end) {
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  return end + 1 < tokens.size() && tokens[end + 1].is_word() &&
         tokens[end + 1].line > tokens[end].line &&
         std::ranges::none_of(tokens.front().text, is_lower);
}

/// Reads one declaration, far enough to find its end, its kind and the names that it introduces.
class DeclarationReader {
 public:
  explicit DeclarationReader(Tokens tokens) : tokens_(tokens) {}

  /// Reads the declaration at the start of the tokens.
  Declaration read() && {
    while (at_ < tokens_.size() && !read_part()) ++at_;
    result_.tokens = tokens_.first(std::clamp<size_t>(at_ + 1, 1, tokens_.size()));
    if (result_.kind == Kind::other && !result_.names.empty()) result_.kind = Kind::variable;
    return std::move(result_);
  }

 private:
  void skip_brackets() { at_ = closing(tokens_, at_); }
  bool is_function() const { return result_.kind == Kind::function; }

  void take_name_before() {
    if (at_ > 0 && tokens_[at_ - 1].is_word() && !in_value_ && !is_function())
      result_.names.push_back(tokens_[at_ - 1].text);
  }

  /// Returns true at the declaration's last token.
  bool read_part() {
    const std::string_view text = tokens_[at_].text;
    if (text == "}") {
      at_ -= at_ > 0 ? 1 : 0;
      return true;
    }
    if (is_one_of(text, {";", ",", "=", "["})) {
      take_name_before();
      if (text == "[") skip_brackets();
      if (text != "[") in_value_ = text == "=";
      return text == ";";
    }
    if (text == "(") return read_parentheses();
    if (text == "{") return read_braces();
    if (in_value_ || is_function()) return false;
    if (text == "<" && closing(tokens_, at_) < tokens_.size()) {
      if (at_ > 0 && tokens_[at_ - 1] != "template") template_name_ = tokens_[at_ - 1].text;
      skip_brackets();
    } else if (text == "operator") {
      at_ += text_at(tokens_, at_ + 1) == "(" ? 2 : 0;
      while (at_ + 1 < tokens_.size() && !is_one_of(tokens_[at_ + 1].text, {"(", ";"})) ++at_;
      is_operator_ = true;
    } else if (text == "using" && text_at(tokens_, at_ + 1) == "namespace") {
      result_.kind = Kind::using_namespace;
      ++at_;
    } else if (is_one_of(text, {"typedef", "using", "namespace", "concept"})) {
      result_.kind = Kind::type;
      is_alias_ = true;
    } else if (is_one_of(text, {"struct", "class", "union", "enum"})) {
      in_type_head_ = true;
    } else if (in_type_head_ && tokens_[at_].is_word() && !is_attribute(text) &&
               type_name_.empty()) {
      type_name_ = text;
    }
    return false;
  }

  bool read_parentheses() {
    const size_t open = at_;
    skip_brackets();
    if (in_value_ || is_function() || open == 0 || is_attribute(tokens_[open - 1].text))
      return false;
    if (text_at(tokens_, open + 1) == "*") {  // This is a pointer to a function or an array.
      result_.names.push_back(text_at(tokens_, open + 2));
      in_value_ = true;
      return false;
    }
    if (is_alias_) return false;
    const std::string_view name =
        tokens_[open - 1] == ">" ? template_name_ : tokens_[open - 1].text;
    result_.names = {is_operator_ ? "operator" : name};
    if (open + 1 < tokens_.size() && tokens_[open + 1].kind == Token::Kind::number) return false;
    result_.kind = Kind::function;
    result_.parameters_at = open;
    return open == 1 && is_macro_call(tokens_, at_);
  }

  bool read_braces() {
    const size_t open = at_;
    if (in_type_head_ && !in_value_ && !is_function()) {
      result_.kind = Kind::type;
      result_.body_at = open;
      result_.names.push_back(type_name_);
      if (has(tokens_.first(open), "enum")) {
        for (const Tokens enumerator : split_at_commas(inside(tokens_, open)))
          result_.names.push_back(text_at(enumerator, 0));
      }
    } else {
      take_name_before();
    }
    skip_brackets();
    // In a constructor's `: a{1}, b{2} {`, only the last braces are the body.
    if (!is_function() || in_value_ || is_one_of(text_at(tokens_, at_ + 1), {",", "{"}))
      return false;
    result_.body_at = open;
    return true;
  }

  Tokens tokens_;
  size_t at_ = 0;
  Declaration result_;
  bool in_value_ = false;
  bool in_type_head_ = false;
  bool is_alias_ = false;
  bool is_operator_ = false;
  std::string_view type_name_;
  std::string_view template_name_;
};

/// The number of leading tokens that open a namespace or an `extern "C"` block, or 0.
size_t opening_length(Tokens tokens) {
  if (tokens.front() == "extern") return text_at(tokens, 2) == "{" ? 3 : 0;
  size_t at = tokens.front() == "inline" ? 1 : 0;
  if (text_at(tokens, at) != "namespace") return 0;
  while (at < tokens.size() && (tokens[at].is_word() || tokens[at] == "::")) ++at;
  return text_at(tokens, at) == "{" ? at + 1 : 0;
}

}  // namespace

std::vector<Declaration> split_declarations(Tokens tokens) {
  constexpr size_t deepest_namespace = 64;
  std::vector<Declaration> declarations;
  std::vector<std::string> scopes{""};
  while (!tokens.empty()) {
    size_t length = scopes.size() < deepest_namespace ? opening_length(tokens) : 0;
    if (length > 0) {
      const bool is_named = tokens.front() == "namespace" && length > 2;
      scopes.push_back(scopes.back() +
                       (is_named ? text_of(tokens.subspan(1, length - 2)) + "::" : ""));
    } else if (tokens.front() == "}" && scopes.size() > 1) {
      scopes.pop_back();
      length = 1;
    } else if (is_one_of(tokens.front().text, {"public", "private", "protected"})) {
      length = std::min<size_t>(2, tokens.size());
    } else {
      Declaration& declaration = declarations.emplace_back(DeclarationReader(tokens).read());
      declaration.scope = scopes.back();
      length = declaration.tokens.size();
    }
    tokens = tokens.subspan(length);
  }
  return declarations;
}

}  // namespace warpscope::source
