#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "base/message.h"

namespace warpscope {

std::string_view trim(std::string_view text);
/// Keeps empty parts, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string lower_case(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

template <class Number, class... Base>
std::optional<Number> parse_with_from_chars(std::string_view text, Base... base) {
  Number value{};
  const char* const begin = std::to_address(text.begin());
  const char* const end = begin + text.size();
  const auto parsed = std::from_chars(begin, end, value, base...);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return value;
}

/// Reads the whole of `text` as a number, whatever the locale. Returns nothing if `text` holds
/// anything else, or if the number does not fit the type.
template <std::integral Integer>
std::optional<Integer> parse_number(std::string_view text, int base = 10) {
  return parse_with_from_chars<Integer>(text, base);
}
template <std::floating_point Real>
std::optional<Real> parse_number(std::string_view text);

/// Removes the first character from the UTF-8 `text`. Returns nothing for an invalid sequence.
std::optional<char32_t> take_character(std::string_view& text);

/// Groups the digits in threes, as in "1,234,567".
Message grouped(uint64_t value);
/// Rounds to three significant digits: "8,150", "12.3", "0.00123", "1.23e-07". A whole number under
/// ten million is a count, and keeps all its digits.
Message rounded(double value);
/// Gives "53%" for 0.53. A share that is only close to 0 or 1 never becomes "0%" or "100%".
Message percent(double share);
/// Chooses a readable unit, as in "512 B" or "64 MiB".
Message bytes_text(double bytes);
/// Puts `count` into the singular or plural text, such as "{} warp" or "{} warps".
Message counted(uint64_t count, std::string_view one, std::string_view many);
/// Gives a list such as "a and b and c".
Message join_with_and(const std::vector<Message>& parts);

}  // namespace warpscope
