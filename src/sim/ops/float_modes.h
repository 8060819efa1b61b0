#pragma once

#include <bit>
#include <cmath>

#include "sim/decoder.h"

namespace warpscope::sim {

/// A GPU gives one NaN for all single-precision arithmetic; doubles keep theirs.
inline float canonical(float value) {
  return std::isnan(value) ? std::bit_cast<float>(0x7fffffff) : value;
}
inline double canonical(double value) { return value; }

/// The smaller or larger of two numbers as PTX has it: a NaN loses, and -0 is below +0.
template <class T>
T extreme(T a, T b, bool larger) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? b : a;
  return (a < b || (a == b && std::signbit(a))) != larger ? a : b;
}

/// Reads the modifier .rn, .rz, .rm or .rp.
Rounding read_rounding(Decoder& decoder);

/// Wraps the handler that has just been set, so that it rounds as `rounding` says and obeys
/// .ftz and .sat. `sources` and `result` are the types of its operands.
void apply_float_modes(Decoder& decoder, Rounding rounding, ptx::Type sources, ptx::Type result);

}  // namespace warpscope::sim
