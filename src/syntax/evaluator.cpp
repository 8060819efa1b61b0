#include "syntax/evaluator.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"

namespace warpscope::source {
namespace {

struct Operator {
  std::string_view text;
  int precedence;
  double (*apply)(double, double);
};

int64_t whole(double number) {
  if (!(std::abs(number) < 9e18)) throw NotConstant();
  return static_cast<int64_t>(number);
}

/// The operators below this precedence always give an integer.
constexpr int least_arithmetic = 8;

/// The operators with two characters come first, so that "<=" is not taken for "<".
constexpr auto operators = std::to_array<Operator>({
    {"||", 1, [](double a, double b) -> double { return a != 0 || b != 0; }},
    {"&&", 2, [](double a, double b) -> double { return a != 0 && b != 0; }},
    {"==", 6, [](double a, double b) -> double { return a == b; }},
    {"!=", 6, [](double a, double b) -> double { return a != b; }},
    {"<=", 7, [](double a, double b) -> double { return a <= b; }},
    {">=", 7, [](double a, double b) -> double { return a >= b; }},
    {"<<", 8, [](double a, double b) { return a * std::exp2(b); }},
    {">>", 8, [](double a, double b) { return std::floor(a / std::exp2(b)); }},
    {"|", 3, [](double a, double b) { return static_cast<double>(whole(a) | whole(b)); }},
    {"^", 4, [](double a, double b) { return static_cast<double>(whole(a) ^ whole(b)); }},
    {"&", 5, [](double a, double b) { return static_cast<double>(whole(a) & whole(b)); }},
    {"<", 7, [](double a, double b) -> double { return a < b; }},
    {">", 7, [](double a, double b) -> double { return a > b; }},
    {"+", 9, [](double a, double b) { return a + b; }},
    {"-", 9, [](double a, double b) { return a - b; }},
    {"*", 10, [](double a, double b) { return a * b; }},
    {"/", 10, [](double a, double b) { return a / b; }},
    {"%", 10, [](double a, double b) { return std::fmod(a, b); }},
});

const Operator* operator_at(Tokens tokens) {
  const auto found = std::ranges::find_if(operators, [&](const Operator& one) {
    return text_at(tokens, 0) == one.text.substr(0, 1) &&
           (one.text.size() == 1 || text_at(tokens, 1) == one.text.substr(1));
  });
  return found == operators.end() ? nullptr : &*found;
}

Value cast(Tokens type, Value value) {
  const bool is_real = has(type, "float") || has(type, "double");
  return {is_real ? value.number : std::trunc(value.number), !is_real};
}

Value literal(std::string_view text) {
  std::string digits = lower_case(replace_all(text, "'", ""));
  const bool is_hex = digits.starts_with("0x");
  digits.erase(digits.find_last_not_of(is_hex ? "ul" : "ulf") + 1);
  if (const auto number = is_hex ? parse_number<int64_t>(digits.substr(2), 16)
                                 : parse_number<int64_t>(digits, digits.starts_with('0') ? 8 : 10))
    return {static_cast<double>(*number)};
  if (const auto real = parse_number<double>(digits)) return {*real, false};
  throw NotConstant();
}

}  // namespace

Tokens take_brackets(Tokens& rest) {
  const Tokens content = inside(rest, 0);
  if (content.size() + 2 > rest.size()) throw NotConstant();
  rest = rest.subspan(content.size() + 2);
  return content;
}

std::optional<int> size_of_type(Tokens type) {
  if (type.empty() || !type.front().is_word()) return std::nullopt;
  if (type.back() == "*") return 8;
  if (!std::ranges::all_of(type,
                           [](const Token& token) { return token.is_word() || token == "::"; }))
    return std::nullopt;
  std::string_view name = type.back().text;
  int count = 1;
  if (name.back() >= '2' && name.back() <= '4') {
    count = name.back() - '0';
    name.remove_suffix(1);
  }
  if (has(type, "long") && name == "double") return 16;
  if (has(type, "long") || is_one_of(name, {"double", "size_t", "int64_t", "uint64_t", "long",
                                            "ulong", "longlong", "ulonglong"}))
    return 8 * count;
  if (has(type, "short") ||
      is_one_of(name, {"half", "__half", "int16_t", "uint16_t", "short", "ushort"}))
    return 2 * count;
  if (is_one_of(name, {"char", "uchar", "bool", "int8_t", "uint8_t"})) return count;
  if (is_one_of(name, {"float", "int", "unsigned", "uint", "int32_t", "uint32_t"}))
    return 4 * count;
  return std::nullopt;
}

/// A recursive-descent parser that computes the value while it reads.
class Evaluator::Expression {
 public:
  Expression(Evaluator& evaluator, Tokens tokens) : evaluator_(evaluator), rest_(tokens) {}

  Value all() {
    const Value value = conditional();
    if (!rest_.empty() || !(std::abs(value.number) < 1e18)) throw NotConstant();
    return value;
  }

 private:
  bool accept(std::string_view text) {
    if (text_at(rest_, 0) != text) return false;
    rest_ = rest_.subspan(1);
    return true;
  }

  Value conditional() {
    const Value condition = binary(0);
    if (!accept("?")) return condition;
    const Value first = conditional();
    if (!accept(":")) throw NotConstant();
    const Value second = conditional();
    return condition.number != 0 ? first : second;
  }

  Value binary(int above) {
    Value value = factor();
    for (const Operator* next = nullptr;
         (next = operator_at(rest_)) != nullptr && next->precedence > above;) {
      rest_ = rest_.subspan(next->text.size());
      const Value other = binary(next->precedence);
      value = {next->apply(value.number, other.number),
               next->precedence < least_arithmetic || (value.is_integer && other.is_integer)};
      if (value.is_integer) value.number = std::trunc(value.number);
      evaluator_.on_operation(next->text, other.number, value.number);
    }
    return value;
  }

  Value factor() {
    evaluator_.take_step();
    if (accept("+")) return factor();
    if (accept("!")) return {factor().number == 0 ? 1.0 : 0.0};
    if (accept("~")) return {-factor().number - 1};
    if (accept("-")) {
      const Value value = factor();
      return {-value.number, value.is_integer};
    }
    if (text_at(rest_, 0) == "(") {
      const Tokens content = take_brackets(rest_);
      return size_of_type(content) ? cast(content, factor()) : evaluator_.value_of(content);
    }
    if (accept("std")) accept("::");
    if (accept("true")) return {1};
    if (accept("false")) return {0};
    if (accept("static_cast")) {
      const Tokens type = take_brackets(rest_);
      return cast(type, factor());
    }
    if (rest_.empty()) throw NotConstant();
    const Tokens first = rest_.first(1);
    const bool converts = size_of_type(first) && text_at(rest_, 1) == "(";
    if (first.front().is_word() && !converts) return evaluator_.take_named(rest_);
    rest_ = rest_.subspan(1);
    return converts ? cast(first, factor()) : literal(first.front().text);
  }

  Evaluator& evaluator_;
  Tokens rest_;
};

Value Evaluator::value_of(Tokens expression) { return Expression(*this, expression).all(); }

}  // namespace warpscope::source
