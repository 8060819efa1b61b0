#include "analysis/check/divergence.h"

#include <algorithm>

namespace warpscope {
namespace {

using source::is_one_of;
using source::text_at;

/// Returns whether a function gives the same result to all threads that pass the same arguments.
bool is_uniform_function(std::string_view name) {
  return name.starts_with("__syncthreads_") || name.ends_with("_cast") ||
         is_one_of(name, {"sizeof",      "min",         "max",        "abs",
                          "int",         "unsigned",    "long",       "size_t",
                          "float",       "double",      "ceil",       "ceilf",
                          "floor",       "floorf",      "sqrt",       "sqrtf",
                          "log2",        "log2f",       "pow",        "powf",
                          "size",        "num_threads", "num_blocks", "group_dim",
                          "group_index", "block_rank",  "this_grid",  "this_thread_block"});
}

/// Returns the variable to which the `=` at `index` assigns. The result is empty for a comparison
/// or an array element.
std::string_view assigned_at(source::Tokens tokens, size_t index) {
  const std::string_view before = text_at(tokens, index - 1);
  const bool is_shift = is_one_of(before, {"<", ">"}) && text_at(tokens, index - 2) == before;
  if (index == 0 || text_at(tokens, index + 1) == "=" ||
      (!is_shift && is_one_of(before, {"=", "!", "<", ">"})))
    return {};
  size_t at = index - (is_shift ? 3 : tokens[index - 1].is_word() || before == "]" ? 1 : 2);
  while (text_at(tokens, at - 1) == ".") at -= 2;
  return at < tokens.size() && tokens[at].is_word() ? tokens[at].text : std::string_view();
}

}  // namespace

DivergenceAnalysis::DivergenceAnalysis(const Statements& statements, bool across_blocks)
    : statements_(statements), across_blocks_(across_blocks) {
  for (const auto& macro : statements.macros()) macros_.insert(macro.front().text);
  for (const Statement& statement : statements.all()) {
    if (across_blocks || !source::has(statement.head, "__shared__")) continue;
    for (const source::Token& token : statement.head) shared_.insert(token.text);
  }
  for (size_t known = SIZE_MAX; known != varying_.size() + conditional_calls_.size();) {
    known = varying_.size() + conditional_calls_.size();
    for (const auto& macro : statements.macros()) {
      if (varies(source::Tokens(macro).subspan(1), nullptr))
        varying_.emplace(nullptr, macro.front().text);
    }
    for (const Statement& statement : statements.all()) {
      if (statement.kind == Statement::Kind::function) continue;
      follow_assignments(statement);
      follow_calls(statement);
    }
  }
}

bool DivergenceAnalysis::varies(source::Tokens expression, const Statement* function) const {
  for (size_t i = 0; i < expression.size(); ++i) {
    const std::string_view name = expression[i].text;
    if (!expression[i].is_word()) continue;
    if (name.starts_with("__syncthreads_") && !across_blocks_) {
      i = source::closing(expression, i + 1);
    } else if (name == "threadIdx" || varying_.contains({nullptr, name}) ||
               (varying_.contains({function, name}) && text_at(expression, i - 1) != ".") ||
               (across_blocks_ && is_one_of(name, {"blockIdx", "group_index", "block_rank"})) ||
               (text_at(expression, i + 1) == "(" && !is_uniform_function(name) &&
                !macros_.contains(name))) {
      return true;
    }
  }
  return false;
}

bool DivergenceAnalysis::is_divergent(const Statement& statement) const {
  return (statement.kind == Statement::Kind::branch || statement.kind == Statement::Kind::loop) &&
         varies(statement.head, &statement.function());
}

bool DivergenceAnalysis::is_conditional(const Statement& statement) const {
  for (const Statement* outer = statement.parent; outer->kind != Statement::Kind::function;
       outer = outer->parent) {
    if (is_divergent(*outer)) return true;
  }
  return false;
}

void DivergenceAnalysis::follow_assignments(const Statement& statement) {
  const source::Tokens tokens = statement.head;
  const Statement* const function = &statement.function();
  for (size_t i = 0; i < tokens.size(); ++i) {
    std::string_view name;
    source::Tokens value;
    if (tokens[i] == "=") {
      name = assigned_at(tokens, i);
      value = tokens.subspan(i + 1);
      value = value.first(std::ranges::find(value, ";", &source::Token::text) - value.begin());
      if (!value.empty()) value = source::split_at_commas(value).front();
    } else if (is_one_of(tokens[i].text, {"+", "-"}) && text_at(tokens, i + 1) == tokens[i].text) {
      name = i > 0 && tokens[i - 1].is_word() ? tokens[i - 1].text : text_at(tokens, i + 2);
    }
    if (name.empty() || shared_.contains(name)) continue;
    // A variable that is declared inside a divergent branch is visible only to the threads that
    // take the branch, so it can still be uniform among them.
    const bool is_declared_here = statement.kind == Statement::Kind::loop ||
                                  (tokens.size() > 1 && tokens[0].is_word() && tokens[1].is_word());
    if (varies(value, function) || (!is_declared_here && is_conditional(statement)))
      varying_.emplace(function, name);
  }
}

void DivergenceAnalysis::follow_calls(const Statement& statement) {
  const source::Tokens tokens = statement.head;
  const Statement* const caller = &statement.function();
  for (size_t i = 0; i < tokens.size(); ++i) {
    const size_t open = arguments_of_call(tokens, i);
    if (open == 0) continue;
    for (const Statement* const callee : statements_.functions()) {
      if (callee->name != tokens[i].text) continue;
      const auto arguments = source::split_at_commas(source::inside(tokens, open));
      const auto parameters = source::split_at_commas(callee->head, true);
      for (size_t k = 0; k < std::min(arguments.size(), parameters.size()); ++k) {
        if (!parameters[k].empty() && varies(arguments[k], caller))
          varying_.emplace(callee, parameters[k].back().text);
      }
      if (callee->parent != nullptr) continue;
      for (const Statement* const obstacle : obstacles_before(statement))
        conditional_calls_.emplace(callee, obstacle);
    }
  }
}

bool DivergenceAnalysis::jumps_past(const Statement& jump, const Statement& statement) const {
  const std::string_view word = jump.tokens.front().text;
  if (!is_one_of(word, {"return", "break", "continue", "goto"}) ||
      &jump.function() != &statement.function() || !is_conditional(jump))
    return false;
  const bool is_earlier = jump.tokens.data() < statement.tokens.data();
  for (const Statement* outer = jump.parent; outer->kind != Statement::Kind::function;
       outer = outer->parent) {
    const bool is_loop = outer->kind == Statement::Kind::loop;
    if (word == "continue" && is_loop) return is_earlier && outer->contains(statement);
    if (word == "break" && (is_loop || outer->tokens.front() == "switch"))
      return outer->contains(statement);
    if (is_loop && outer->contains(statement)) return true;
  }
  return is_earlier;
}

std::vector<const Statement*> DivergenceAnalysis::obstacles_before(
    const Statement& statement) const {
  std::vector<const Statement*> found;
  for (const Statement* inner = &statement; inner != nullptr; inner = inner->function().parent) {
    const Statement& function = inner->function();
    for (const Statement* outer = inner->parent; outer != nullptr && outer != function.parent;
         outer = outer->parent) {
      if (is_divergent(*outer)) found.push_back(outer);
    }
    for (const Statement& jump : statements_.all()) {
      if (jump.kind == Statement::Kind::simple && jumps_past(jump, *inner)) found.push_back(&jump);
    }
    for (const auto& [callee, obstacle] : conditional_calls_) {
      if (callee == &function) found.push_back(obstacle);
    }
  }
  std::ranges::sort(found, {}, [](const Statement* obstacle) { return obstacle->tokens.data(); });
  return found;
}

}  // namespace warpscope
