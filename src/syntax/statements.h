#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "syntax/tokens.h"

namespace warpscope {

/// One statement of a function, or the function itself.
struct Statement {
  enum class Kind : uint8_t { simple, block, branch, loop, function };

  Kind kind = Kind::simple;
  source::Tokens tokens;
  /// The whole of a simple statement, the condition of a branch or loop, or a function's
  /// parameters.
  source::Tokens head;
  std::string_view name;  ///< Only a function has a name.
  bool starts_line = false;
  /// The enclosing statement. A function's parent is its caller, if the file has exactly one.
  const Statement* parent = nullptr;
  std::vector<const Statement*> children;

  int first_line() const { return tokens.front().line; }
  int last_line() const { return tokens.back().line; }
  bool is_kernel() const { return kind == Kind::function && source::has(tokens, "__global__"); }
  /// The function in which this statement is written.
  const Statement& function() const;
  /// Also true if `other` is in a function that only this statement calls.
  bool contains(const Statement& other) const;
};

/// The functions of a source file as trees of statements, which is what advice needs in order to
/// name a place for a new statement. Macros are not expanded, and all branches of an #if are read.
class Statements {
 public:
  /// `text` must outlive this object.
  explicit Statements(std::string_view text);
  Statements(const Statements&) = delete;
  Statements& operator=(const Statements&) = delete;

  /// The innermost statement on `line`, or the first of several. Null outside all functions.
  const Statement* at(int line) const;
  const std::deque<Statement>& all() const { return all_; }
  const std::vector<Statement*>& functions() const { return functions_; }
  /// The tokens of each #define, starting with the macro's name.
  const std::vector<std::vector<source::Token>>& macros() const { return macros_; }

 private:
  void read_functions();
  void link_calls();
  Statement& add(Statement::Kind kind, size_t first, Statement* parent);
  /// Returns the index of the token after the statement, which is at most `end`.
  size_t read_statement(size_t first, size_t end, Statement& parent, int depth);

  std::vector<source::Token> tokens_;
  std::vector<std::vector<source::Token>> macros_;
  std::deque<Statement> all_;
  std::vector<Statement*> functions_;
};

/// The index of the opening parenthesis of the call whose name is at `index`, or 0 for no call.
size_t arguments_of_call(source::Tokens tokens, size_t index);

}  // namespace warpscope
