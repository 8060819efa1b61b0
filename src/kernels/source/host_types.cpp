// The part of HostValues that reads declarations, for sizeof and for a template's arguments.
#include <algorithm>

#include "kernels/source/host_values.h"

namespace warpscope::source {
namespace {

bool is_qualifier(const Token& token) {
  return is_one_of(token.text, {"const", "constexpr", "static", "volatile", "struct"});
}

/// The words of a type that end just before `end`.
Tokens type_before(Tokens tokens, size_t end) {
  size_t begin = end;
  while (begin > 0 && tokens[begin - 1].is_word() && !is_qualifier(tokens[begin - 1])) --begin;
  return tokens.subspan(begin, end - begin);
}

/// The type that a statement such as `float *a, b[4], *c` starts with, given one of its commas.
Tokens type_of_list(Tokens tokens, size_t comma) {
  constexpr size_t longest_list = 400;
  size_t start = comma;
  for (int depth = 0; start > 0 && comma - start < longest_list; --start) {
    const Token& before = tokens[start - 1];
    if (before == "}" && (depth > 0 || tokens[start] == ",")) {
      ++depth;  // This brace ends an initialiser.
    } else if (depth > 0) {
      depth -= before == "{" ? 1 : 0;
    } else if (is_one_of(before.text, {";", "{", "}"})) {
      break;
    }
  }
  size_t end = start;
  while (tokens[end].is_word()) ++end;
  if (end == start || tokens[end] == "(") return {};
  return type_before(tokens, tokens[end] == "*" ? end : end - 1);
}

double listed_count(Tokens list) {
  return static_cast<double>(std::ranges::count(split_at_commas(list), false, &Tokens::empty));
}

}  // namespace

std::optional<HostValues::Layout> HostValues::layout_of(Tokens type, int depth,
                                                        bool is_outermost) const {
  constexpr int deepest = 8;
  if (!type.empty() && type.front() == "struct") type = type.subspan(1);
  if (const auto size = size_of_type(type)) {
    // A vector of three is aligned as its elements are.
    return Layout{1.0 * *size, *size % 3 == 0 ? *size / 3 : std::min(*size, 16)};
  }
  if (type.empty() || !type.back().is_word() || depth > deepest) return std::nullopt;
  const std::string_view name = type.back().text;
  if (const Macro* const macro = unit_.find_macro(name))
    return layout_of(macro->body, depth + 1, is_outermost);
  if (types_ != nullptr && is_outermost) {
    if (const auto known = types_->find(name); known != types_->end())
      return Layout{static_cast<double>(known->second)};
  }
  for (const File& file : unit_.files()) {
    for (const Declaration& one : file.declarations) {
      const Tokens tokens = one.tokens;
      if (tokens.size() < 4) continue;
      const bool is_typedef = tokens[0] == "typedef" && tokens[tokens.size() - 2] == name;
      if (one.body_at != 0) {
        const Tokens head = tokens.first(one.body_at).subspan(tokens[0] == "typedef" ? 1 : 0);
        if (text_at(head, 0) == "struct" && head.size() <= 2 && !has(tokens, "(") &&
            (is_typedef || text_at(head, 1) == name))
          return layout_of_members(inside(tokens, one.body_at), depth + 1);
      } else if (is_typedef) {
        return layout_of(tokens.subspan(1, tokens.size() - 3), depth + 1, is_outermost);
      } else if (tokens[0] == "using" && tokens[1] == name) {
        return layout_of(tokens.subspan(3, tokens.size() - 4), depth + 1, is_outermost);
      }
    }
  }
  return std::nullopt;
}

std::optional<HostValues::Layout> HostValues::layout_of_members(Tokens body, int depth) const {
  constexpr size_t longest = 200;
  if (!lays_out_structures_ || body.empty() || body.size() > longest || depth > 3)
    return std::nullopt;
  Layout whole;
  const auto aligned = [&](int alignment) {
    return std::ceil(whole.bytes / alignment) * alignment;
  };
  while (!body.empty()) {
    const Tokens member(body.begin(), std::ranges::find(body, ";", &Token::text));
    body = body.subspan(std::min(member.size() + 1, body.size()));
    const size_t words = std::ranges::find_if_not(member, &Token::is_word) - member.begin();
    if (words == 0 || has(member, "static")) return std::nullopt;
    const size_t names_at = text_at(member, words) == "*" ? words : words - 1;
    for (const Tokens declarator : split_at_commas(member.subspan(names_at))) {
      const size_t stars = std::ranges::find_if(declarator, &Token::is_word) - declarator.begin();
      auto part = text_at(declarator, 0) == "*"
                      ? Layout{8, 8}
                      : layout_of(type_before(member, names_at), depth, false);
      if (!part || stars == declarator.size()) return std::nullopt;
      for (Tokens rest = declarator.subspan(stars + 1); !rest.empty();) {
        // Functions, bit-fields and the like are left to the compiler.
        if (rest.front() != "[" || closing(rest, 0) == rest.size()) return std::nullopt;
        HostValues inner(unit_, file_, place_);
        inner.lays_out_structures_ = false;  // An extent might ask for its own structure's size.
        const auto side = inner.number(take_brackets(rest));
        if (!side || inner.was_guessed()) return std::nullopt;
        part->bytes *= *side;
      }
      whole = {aligned(part->alignment) + part->bytes, std::max(whole.alignment, part->alignment)};
    }
  }
  return Layout{aligned(whole.alignment), whole.alignment};
}

std::optional<double> HostValues::size_of_named_type(Tokens type) const {
  const auto layout = layout_of(type, 0, true);
  return layout ? std::optional(layout->bytes) : std::nullopt;
}

std::optional<HostValues::Declared> HostValues::declaration_of(std::string_view name) const {
  constexpr int most_tries = 100;
  const Tokens tokens = file_.tokens;
  int tries = 0;
  for (size_t at = place_; at-- > 0 && tries < most_tries;) {
    if (tokens[at] != name) continue;
    size_t end = at;
    while (end > 0 && tokens[end - 1] == "*") --end;
    const Tokens type =
        text_at(tokens, end - 1) == "," ? type_of_list(tokens, end - 1) : type_before(tokens, end);
    if (type.empty()) continue;
    ++tries;
    if (size_of_named_type(type)) return Declared{type, at - end, tokens.subspan(at + 1)};
  }
  return std::nullopt;
}

double HostValues::size_of(Tokens operand) {
  if (const auto size = size_of_named_type(operand)) return *size;
  size_t dereferences = 0;  // Each * and each [0] dereferences once.
  for (; text_at(operand, 0) == "*"; ++dereferences) operand = operand.subspan(1);
  const auto declared = declaration_of(text_at(operand, 0));
  if (declared) operand = operand.subspan(1);
  for (; text_at(operand, 0) == "["; ++dereferences) take_brackets(operand);
  if (!declared || !operand.empty()) {
    ++assumptions_;
    return 4;  // An unknown type is most often another name for float or int.
  }
  double count = 1;
  for (Tokens rest = declared->after; text_at(rest, 0) == "[";) {
    const Tokens side = take_brackets(rest);
    const bool is_listed = side.empty() && text_at(rest, 0) == "=" && text_at(rest, 1) == "{";
    if (dereferences == 0)
      count *= is_listed ? listed_count(inside(rest, 1)) : value_of(side).number;
    if (dereferences > 0) --dereferences;
  }
  return count * (declared->stars > dereferences ? 8 : *size_of_named_type(declared->type));
}

std::string HostValues::type_of(std::string_view name) const {
  const auto declared = declaration_of(name);
  return declared && declared->stars > 0 ? text_of(declared->type) : std::string();
}

}  // namespace warpscope::source
