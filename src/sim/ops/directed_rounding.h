#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "base/small_float.h"

/// Arithmetic that rounds up, down or towards zero, for WebAssembly, which only rounds to the
/// nearest. Each takes the nearest result, and moves it on if the exact one lies the other way.
namespace warpscope::sim::directed {

#ifdef __x86_64__
__extension__ using Quad = __float128;
#else
using Quad = long double;
#endif

/// A type that holds the product of two T exactly.
template <class T>
using Wide = std::conditional_t<std::is_same_v<T, float>, double, Quad>;

/// `excess` has the sign of the exact value less `nearest`, and is NaN where that has no meaning.
template <class T, class Excess>
T corrected(T nearest, Excess excess, Rounding rounding) {
  constexpr T infinity = std::numeric_limits<T>::infinity();
  const bool is_inward = rounding == Rounding::toward_zero;
  if (excess > 0 && (rounding == Rounding::up || (is_inward && nearest < 0)))
    return std::nextafter(nearest, infinity);
  if (excess < 0 && (rounding == Rounding::down || (is_inward && nearest > 0)))
    return std::nextafter(nearest, -infinity);
  return nearest;
}

template <class T>
T multiply_add(T a, T b, T c, Rounding rounding) {
  // A sum that cancels is -0 when rounding down.
  const T nearest = rounding == Rounding::down ? -std::fma(-a, b, -c) : std::fma(a, b, c);
  const Wide<T> product = Wide<T>{a} * b;
  const Wide<T> sum = product + c;
  const Wide<T> taken = sum - product;
  const Wide<T> lost = (product - (sum - taken)) + (c - taken);
  if (nearest == 0 && sum != 0) return corrected<T>(sum < 0 ? -T{0} : T{0}, sum, rounding);
  return corrected(nearest, sum != nearest ? sum - nearest : lost, rounding);
}

template <class T>
T multiply(T a, T b, Rounding rounding) {
  return corrected(a * b, Wide<T>{a} * b - a * b, rounding);
}

template <class T>
T divide(T a, T b, Rounding rounding) {
  const Wide<T> rest = a - Wide<T>{a / b} * b;
  return corrected(a / b, b < 0 ? -rest : rest, rounding);
}

template <class T>
T square_root(T a, Rounding rounding) {
  const T root = std::sqrt(a);
  return corrected(root, a - Wide<T>{root} * root, rounding);
}

template <class T>
T convert(Quad value, Rounding rounding) {
  return corrected(static_cast<T>(value), value - static_cast<T>(value), rounding);
}

}  // namespace warpscope::sim::directed
