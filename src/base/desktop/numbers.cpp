#include "base/text.h"

namespace warpscope {

template <std::floating_point Real>
std::optional<Real> parse_number(std::string_view text) {
  return parse_with_from_chars<Real>(text);
}

template std::optional<float> parse_number(std::string_view);
template std::optional<double> parse_number(std::string_view);
template std::optional<long double> parse_number(std::string_view);

}  // namespace warpscope
