#include <fmt/format-inl.h>

#include <cerrno>
#include <cmath>

#include "base/text.h"

namespace warpscope {

/// Emscripten's from_chars reads only integers. Its locale is always "C", so strtod does the same
/// once the forms that only strtod accepts are excluded.
template <std::floating_point Real>
std::optional<Real> parse_number(std::string_view text) {
  if (text.empty() || text.starts_with('+') ||
      text.find_first_of(" \t\n\v\f\rxX") != std::string_view::npos)
    return std::nullopt;
  const std::string terminated(text);
  char* end = nullptr;
  errno = 0;
  const auto value =
      static_cast<Real>(sizeof(Real) == 4   ? std::strtof(terminated.c_str(), &end)
                        : sizeof(Real) == 8 ? std::strtod(terminated.c_str(), &end)
                                            : std::strtold(terminated.c_str(), &end));
  const bool is_out_of_range = errno == ERANGE && (value == 0 || std::isinf(value));
  if (is_out_of_range || end != std::to_address(terminated.end())) return std::nullopt;
  return value;
}

template std::optional<float> parse_number(std::string_view);
template std::optional<double> parse_number(std::string_view);
template std::optional<long double> parse_number(std::string_view);

}  // namespace warpscope

// The rest is the part of {fmt} that the desktop links as a library.
template std::locale fmt::locale_ref::get() const;

namespace fmt::detail {

template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);

}  // namespace fmt::detail
