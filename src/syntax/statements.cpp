#include "syntax/statements.h"

#include <algorithm>
#include <map>

namespace warpscope {
namespace {

/// A statement that is nested more deeply is not taken apart.
constexpr int deepest_statement = 256;

/// The index of the first `symbol` outside brackets, or `end`.
size_t find_outside_brackets(source::Tokens tokens, std::string_view symbol, size_t at,
                             size_t end) {
  for (; at < end && tokens[at] != symbol; ++at) {
    if (source::is_one_of(tokens[at].text, {"(", "[", "{"})) at = source::closing(tokens, at);
  }
  return std::min(at, end);
}

}  // namespace

size_t arguments_of_call(source::Tokens tokens, size_t index) {
  if (!tokens[index].is_word()) return 0;
  const size_t open = source::text_at(tokens, index + 1) == "<"
                          ? source::closing(tokens, index + 1) + 1
                          : index + 1;
  return source::text_at(tokens, open) == "(" ? open : 0;
}

const Statement& Statement::function() const {
  const Statement* outer = this;
  while (outer->kind != Kind::function) outer = outer->parent;
  return *outer;
}

bool Statement::contains(const Statement& other) const {
  const Statement* outer = &other;
  while (outer != nullptr && outer != this) outer = outer->parent;
  return outer == this;
}

Statements::Statements(std::string_view text) {
  for (const source::Token& token : source::tokenize(text)) {
    if (token.kind != source::Token::Kind::directive) {
      tokens_.push_back(token);
      continue;
    }
    const std::vector<source::Token> words = source::tokenize(token.text.substr(1));
    if (words.size() > 1 && words[0] == "define")
      macros_.emplace_back(words.begin() + 1, words.end());
  }
  read_functions();
  link_calls();
}

Statement& Statements::add(Statement::Kind kind, size_t first, Statement* parent) {
  Statement& statement = all_.emplace_back();
  statement.kind = kind;
  statement.starts_line = first == 0 || tokens_[first - 1].line < tokens_[first].line;
  statement.parent = parent;
  if (parent != nullptr) parent->children.push_back(&statement);
  return statement;
}

void Statements::read_functions() {
  const source::Tokens tokens = tokens_;
  size_t first = 0;
  size_t parameters = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "(") {
      parameters = at;
      at = source::closing(tokens, at);
    } else if (source::is_one_of(tokens[at].text, {";", "{", "}"})) {
      // Any other brace opens a namespace or a class, whose functions are read in the same way.
      if (tokens[at] == "{" && parameters > first) {
        const size_t end = source::closing(tokens, at) + 1;
        if (end > tokens.size()) return;
        Statement& function = add(Statement::Kind::function, first, nullptr);
        function.tokens = tokens.subspan(first, end - first);
        function.head = source::inside(tokens, parameters);
        function.name = tokens[parameters - 1].text;
        functions_.push_back(&function);
        at = read_statement(at, end, function, 0) - 1;
      }
      first = at + 1;
    }
  }
}

size_t Statements::read_statement(size_t first, size_t end, Statement& parent, int depth) {
  const source::Tokens tokens = source::Tokens(tokens_).first(end);
  while (source::is_one_of(source::text_at(tokens, first), {"case", "default"}))
    first = find_outside_brackets(tokens, ":", first, end) + 1;
  if (first >= end) return end;
  const std::string_view word = depth < deepest_statement ? tokens[first].text : "";
  const Statement::Kind kind = word == "{"                                 ? Statement::Kind::block
                               : source::is_one_of(word, {"if", "switch"}) ? Statement::Kind::branch
                               : source::is_one_of(word, {"for", "while", "do"})
                                   ? Statement::Kind::loop
                                   : Statement::Kind::simple;
  Statement& statement = add(kind, first, &parent);
  size_t at = first + 1;
  const auto read_condition = [&] {
    const size_t open = find_outside_brackets(tokens, "(", at, end);
    statement.head = source::inside(tokens, open);
    at = source::closing(tokens, open) + 1;
  };
  if (kind == Statement::Kind::block) {
    const size_t close = source::closing(tokens, first);
    while (at < close) at = read_statement(at, close, statement, depth + 1);
    at = close + 1;
  } else if (kind == Statement::Kind::simple) {
    at = find_outside_brackets(tokens, ";", first, end) + 1;
  } else if (word == "do") {
    at = read_statement(at, end, statement, depth + 1);
    read_condition();
    ++at;
  } else {
    read_condition();
    at = read_statement(at, end, statement, depth + 1);
    if (word == "if" && source::text_at(tokens, at) == "else")
      at = read_statement(at + 1, end, statement, depth + 1);
  }
  at = std::min(at, end);
  statement.tokens = tokens.subspan(first, at - first);
  if (kind == Statement::Kind::simple) statement.head = statement.tokens;
  return at;
}

void Statements::link_calls() {
  std::map<std::string_view, std::vector<const Statement*>> calls;
  for (const Statement& statement : all_) {
    for (size_t i = 0; i < statement.head.size(); ++i) {
      if (arguments_of_call(statement.head, i) != 0)
        calls[statement.head[i].text].push_back(&statement);
    }
  }
  for (Statement* const function : functions_) {
    const std::vector<const Statement*>& callers = calls[function->name];
    if (callers.size() == 1 && !function->is_kernel() && !function->contains(*callers.front()))
      function->parent = callers.front();
  }
}

const Statement* Statements::at(int line) const {
  const auto covers = [&](const Statement* statement) {
    return statement->first_line() <= line && line <= statement->last_line();
  };
  const auto function = std::ranges::find_if(functions_, covers);
  if (function == functions_.end()) return nullptr;
  for (const Statement* found = *function;;) {
    const auto inner = std::ranges::find_if(found->children, covers);
    // A line that only opens a block has its accesses in the condition before the brace.
    if (inner == found->children.end())
      return found->kind == Statement::Kind::block ? found->parent : found;
    found = *inner;
  }
}

}  // namespace warpscope
