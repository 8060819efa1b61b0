#include "kernels/source/host_values.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace warpscope::source {
namespace {

bool is_assignment(Tokens after) { return text_at(after, 0) == "=" && text_at(after, 1) != "="; }

/// Whether `after` starts with a compound assignment or an increment, such as `+= 2` or `++`.
bool is_change(Tokens after) {
  const size_t length = text_at(after, 0) == text_at(after, 1) ? 2 : 1;
  if (length == 2 && is_one_of(text_at(after, 0), {"+", "-"})) return true;
  return is_assignment(after.subspan(std::min(length, after.size()))) &&
         (length == 2 ? is_one_of(text_at(after, 0), {"<", ">"})
                      : is_one_of(text_at(after, 0), {"+", "-", "*", "/"}));
}

Tokens without_casts(Tokens expression) {
  while (!expression.empty()) {
    if (expression.front().text.ends_with("_cast")) {
      expression = expression.subspan(1);
      take_brackets(expression);
    } else if (expression.front() != "(") {
      break;
    } else if (const Tokens content = take_brackets(expression); expression.empty()) {
      expression = content;
    } else if (content.empty() || content.back() != "*") {
      throw NotConstant();
    }
  }
  return expression;
}

}  // namespace

HostValues::HostValues(const Unit& unit, const File& file, size_t place, const TypeSizes* types)
    : unit_(unit), file_(file), place_(place), types_(types) {}

template <class Fits>
std::optional<Tokens> HostValues::after_nearest(std::string_view name, Fits fits) {
  const auto look_at = [&](const File& file, size_t at) {
    const Tokens tokens = file.tokens;
    if (tokens[at] != name || text_at(tokens, at - 1) == "." ||
        !fits(text_at(tokens, at - 1), tokens.subspan(at + 1)))
      return false;
    const Declaration* const function = function_around(file, &tokens[at]);
    if (function != nullptr &&
        (&file != &file_ || at > place_ || function != function_around(file, &tokens[place_])))
      ++assumptions_;
    return true;
  };
  for (size_t at = place_; at-- > 0;) {
    if (look_at(file_, at)) return Tokens(file_.tokens).subspan(at + 1);
  }
  for (const File& file : unit_.files()) {
    for (size_t at = 0; at < file.tokens.size(); ++at) {
      if (look_at(file, at)) return Tokens(file.tokens).subspan(at + 1);
    }
  }
  return std::nullopt;
}

Value HostValues::take_named(Tokens& rest) {
  const std::string_view name = rest.front().text;
  rest = rest.subspan(1);
  if (name == "sizeof") {
    if (text_at(rest, 0) == "(") return {size_of(take_brackets(rest))};
    const Tokens operand =
        rest.first(std::min<size_t>(text_at(rest, 0) == "*" ? 2 : 1, rest.size()));
    rest = rest.subspan(operand.size());
    return {size_of(operand)};
  }
  if (text_at(rest, 0) == "(") return call(name, split_at_commas(take_brackets(rest)));
  if (text_at(rest, 0) != ".") return variable(name);
  const std::string_view axis = text_at(rest, 1);
  if (!is_one_of(axis, {"x", "y", "z"})) throw NotConstant();
  rest = rest.subspan(2);
  return side(name, axis.front() - 'x');
}

Value HostValues::variable(std::string_view name) {
  if (const auto known = known_.find(name); known != known_.end()) {
    assumptions_ += known->second.is_assumed ? 1 : 0;
    scalings_ += scaled_.contains(name) ? 1 : 0;
    return known->second.value;
  }
  const Macro* const macro = unit_.find_macro(name);
  if (unit_.macros().count(name) > 1) ++assumptions_;
  const auto after = macro != nullptr
                         ? std::nullopt
                         : after_nearest(name, [&](std::string_view before, Tokens rest) {
                             if (is_change(rest)) ++assumptions_;
                             const bool is_braced =
                                 text_at(rest, 0) == "{" &&
                                 (is_one_of(before, {"int", "unsigned", "long", "auto"}) ||
                                  before.ends_with("_t"));
                             return is_assignment(rest) || is_braced;
                           });
  try {
    if (macro == nullptr && !after) throw NotConstant();
    const Tokens definition =
        macro != nullptr ? Tokens(macro->body) : first_expression(after->subspan(1));
    const int scalings_before = scalings_;
    const Value value = value_of(definition);
    // A variable that is initialised to 0 most likely gets its real value from the input later.
    if (value.number == 0 && macro == nullptr && unknown_) throw NotConstant();
    return scalings_ == scalings_before ? scale(name, value, definition) : value;
  } catch (const NotConstant&) {
    if (!unknown_) throw;
    ++assumptions_;
    return (known_[name] = {{*unknown_}, true}).value;
  }
}

Value HostValues::scale(std::string_view name, Value value, Tokens definition) {
  if (!scaling_ || !value.is_integer || scaling_->fixed.contains(name)) return value;
  // A block count, or a product of other arguments, must follow its operands and is not scaled.
  const auto ties_it = [&](const Token& token) {
    return token.is_word() && scaling_->passed.contains(token.text);
  };
  if (std::ranges::any_of(definition, ties_it) ||
      (has(definition, "/") && std::ranges::any_of(definition, &Token::is_word)))
    return value;
  const auto modulus = static_cast<double>(scaling_->modulus);
  const double smaller = std::max(std::floor(scaling_->most / modulus), 1.0) * modulus +
                         std::fmod(value.number, modulus);
  if (smaller >= value.number) return value;
  ++scalings_;
  scaled_[name] = {value.number, smaller};
  return (known_[name] = {{smaller}}).value;
}

Value HostValues::side(std::string_view name, size_t axis) {
  const std::string_view letter = std::string_view("xyz").substr(axis, 1);
  if (const auto set = after_nearest(name, [&](std::string_view, Tokens rest) {
        return text_at(rest, 0) == "." && text_at(rest, 1) == letter &&
               is_assignment(rest.subspan(2));
      })) {
    return value_of(first_expression(set->subspan(3)));
  }
  auto after = after_nearest(name, [](std::string_view before, Tokens rest) {
    return is_assignment(rest) ||
           (is_one_of(before, {"dim3", ","}) && is_one_of(text_at(rest, 0), {"(", "{"}));
  });
  if (!after || unit_.find_macro(name) != nullptr) return axis == 0 ? variable(name) : Value{1};
  if (is_assignment(*after)) after = after->subspan(text_at(*after, 1) == "dim3" ? 2 : 1);
  const bool is_list = is_one_of(text_at(*after, 0), {"(", "{"}) &&
                       first_expression(*after).size() == inside(*after, 0).size() + 2;
  if (!is_list) return axis == 0 ? variable(name) : Value{1};
  const std::vector<Tokens> sides = split_at_commas(inside(*after, 0));
  return axis < sides.size() ? value_of(sides[axis]) : Value{1};
}

Value HostValues::call(std::string_view name, const std::vector<Tokens>& arguments) {
  std::vector<Value> values;
  values.reserve(arguments.size());
  for (const Tokens argument : arguments) values.push_back(value_of(argument));
  const std::string word = lower_case(name);
  if (values.size() == 1 && word.starts_with("ceil")) return {std::ceil(values[0].number), false};
  if (values.size() == 2 && (word == "min" || word == "max"))
    return (values[0].number < values[1].number) == (word == "min") ? values[0] : values[1];
  const Macro* const macro = unit_.find_macro(name);
  if (macro != nullptr && macro->parameters && macro->parameters->size() == values.size()) {
    auto outer = known_;
    for (size_t i = 0; i < values.size(); ++i) known_[(*macro->parameters)[i]] = {values[i]};
    const auto restore = [&] {
      for (const std::string_view parameter : *macro->parameters) {
        known_.erase(parameter);
        known_.insert(outer.extract(parameter));
      }
    };
    try {
      const Value value = value_of(macro->body);
      restore();
      return value;
    } catch (const NotConstant&) {
      restore();
      throw;
    }
  }
  // Every course has its own name for this: cdiv, iDivUp, ceil_div.
  if (values.size() == 2 && word.find("div") != std::string::npos) {
    divisors_.insert(values[1].number);
    return {std::ceil(values[0].number / values[1].number)};
  }
  throw NotConstant();
}

void HostValues::begin_evaluation() {
  reset_step_budget();
  assumptions_ = scalings_ = 0;
}

std::optional<double> HostValues::number(Tokens expression) {
  begin_evaluation();
  try {
    return value_of(expression).number;
  } catch (const NotConstant&) {
    return std::nullopt;
  }
}

std::optional<Dim3> HostValues::extent(Tokens expression) {
  const bool is_variable = expression.size() == 1 && expression.front().is_word();
  const std::vector<Tokens> listed = text_at(expression, 0) == "dim3"
                                         ? split_at_commas(inside(expression, 1))
                                         : std::vector{expression};
  std::array<uint32_t, 3> sides{1, 1, 1};
  begin_evaluation();
  try {
    for (size_t axis = 0; axis < sides.size() && (is_variable || axis < listed.size()); ++axis) {
      const double length =
          (is_variable ? side(expression.front().text, axis) : value_of(listed[axis])).number;
      if (length < 1 || length > INT32_MAX) return std::nullopt;
      sides[axis] = static_cast<uint32_t>(length);
    }
  } catch (const NotConstant&) {
    return std::nullopt;
  }
  return Dim3{sides[0], sides[1], sides[2]};
}

HostValues::Pointer HostValues::follow_pointer(Tokens expression) {
  take_step();
  expression = without_casts(expression);
  const bool takes_address = text_at(expression, 0) == "&";
  const Tokens rest = expression.subspan(takes_address ? 1 : 0);
  const auto end = std::ranges::find_if(
      rest, [&](const Token& token) { return takes_address ? token == "[" : token == "+"; });
  const Tokens base(rest.begin(), end);
  if (base.empty()) throw NotConstant();
  if (end != rest.end()) {
    Pointer moved = follow_pointer(base);
    moved.offset +=
        value_of({end + 1, takes_address ? std::max(end + 1, rest.end() - 1) : rest.end()}).number;
    return moved;
  }
  const std::string place = text_of(base);
  for (const char* const function :
       {"cudaMalloc", "cudaMallocManaged", "cudaMallocHost", "cudaMallocAsync"}) {
    const auto after = after_nearest(function, [&](std::string_view, Tokens call) {
      const std::vector<Tokens> arguments = split_at_commas(inside(call, 0));
      if (arguments.size() < 2) return false;
      std::string target = text_of(arguments.front());
      std::erase_if(target, [](char letter) { return letter == '(' || letter == ')'; });
      return target.ends_with("&" + place);
    });
    if (after) return {value_of(split_at_commas(inside(*after, 0))[1]).number};
  }
  const auto alias =
      after_nearest(place, [](std::string_view, Tokens after) { return is_assignment(after); });
  if (!alias) throw NotConstant();
  return follow_pointer(first_expression(alias->subspan(1)));
}

std::optional<HostValues::Pointer> HostValues::pointer(Tokens expression) {
  begin_evaluation();
  try {
    return follow_pointer(expression);
  } catch (const NotConstant&) {
    return std::nullopt;
  }
}

}  // namespace warpscope::source
