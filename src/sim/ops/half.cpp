// Half precision and bfloat16, single and in pairs, computed in double and rounded once.

#include <algorithm>
#include <cmath>

#include "sim/context.h"
#include "sim/ops/float_modes.h"
#include "sim/ops/half_layout.h"

namespace warpscope::sim {
namespace {

enum Mode : uint8_t { flushes = 1, saturates = 2, not_negative = 4, nan_wins = 8 };

/// Returns a + b, rounded to odd if it is inexact, so that rounding it again does no harm.
double sum_to_round(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  const double lost = (a - (sum - b_part)) + (b - b_part);
  if (!std::isfinite(sum) || lost == 0 || (std::bit_cast<uint64_t>(sum) & 1) != 0) return sum;
  return std::nextafter(sum, lost * INFINITY);
}

using Values = std::array<double, 3>;

template <double (*function)(const Values&)>
void on_halves(Context& context, const Op& op, LaneMask lanes) {
  const auto type = static_cast<ptx::Type>(op.target);
  const bool flush = (op.mode & flushes) != 0;
  for (const int lane : EachLane(lanes)) {
    uint32_t bits = 0;
    for (int half = 0; half < halves_in(type); ++half) {
      Values values{};
      for (int i = 0; i < op.source_count; ++i) {
        values[i] = half_value(type, context.value(op.source[i], lane), half, flush);
      }
      double result = function(values);
      if ((op.mode & nan_wins) != 0 && (std::isnan(values[0]) || std::isnan(values[1])))
        result = NAN;
      if ((op.mode & saturates) != 0) result = result > 0 ? std::min(result, 1.0) : 0;
      if ((op.mode & not_negative) != 0 && result <= 0) result = 0;
      const SmallFloat format = format_of(type);
      bits |= uint32_t{format.encode(half_value(type, format.encode(result), 0, flush))}
              << (16 * half);
    }
    context.set_value(op.destination[0], lane, bits);
  }
}

template <double (*function)(const Values&), size_t source_count>
void half_instruction(Decoder& d) {
  d.one_of({"rn", "approx"});
  Op& op = d.op();
  op.mode = (d.has("ftz") ? flushes : 0) | (d.has("sat") ? saturates : 0) |
            (d.has("relu") ? not_negative : 0) | (d.has("NaN") ? nan_wins : 0);
  op.target = static_cast<uint32_t>(d.type());
  std::array<ptx::Type, source_count> sources{};
  sources.fill(d.type());
  d.bind(d.type(), sources, {});
  op.run = on_halves<function>;
}

double add(const Values& v) { return sum_to_round(v[0], v[1]); }
double subtract(const Values& v) { return sum_to_round(v[0], -v[1]); }
double multiply(const Values& v) { return v[0] * v[1]; }
double multiply_add(const Values& v) { return sum_to_round(v[0] * v[1], v[2]); }
double negate(const Values& v) { return -v[0]; }
double absolute(const Values& v) { return std::abs(v[0]); }
double minimum(const Values& v) { return extreme(v[0], v[1], false); }
double maximum(const Values& v) { return extreme(v[0], v[1], true); }
double power_of_two(const Values& v) { return std::exp2(v[0]); }
double hyperbolic_tangent(const Values& v) { return std::tanh(v[0]); }

}  // namespace

void decode_half_add(Decoder& d) { half_instruction<add, 2>(d); }
void decode_half_sub(Decoder& d) { half_instruction<subtract, 2>(d); }
void decode_half_mul(Decoder& d) { half_instruction<multiply, 2>(d); }
void decode_half_fma(Decoder& d) { half_instruction<multiply_add, 3>(d); }
void decode_half_neg(Decoder& d) { half_instruction<negate, 1>(d); }
void decode_half_abs(Decoder& d) { half_instruction<absolute, 1>(d); }
void decode_half_min(Decoder& d) { half_instruction<minimum, 2>(d); }
void decode_half_max(Decoder& d) { half_instruction<maximum, 2>(d); }
void decode_half_ex2(Decoder& d) { half_instruction<power_of_two, 1>(d); }
void decode_half_tanh(Decoder& d) { half_instruction<hyperbolic_tangent, 1>(d); }

}  // namespace warpscope::sim
