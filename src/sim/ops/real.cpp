// Single and double precision. An .approx instruction has the range and the large errors that it
// has on a GPU, but its last bits are those of the correctly rounded value.

#include <cmath>
#include <numbers>

#include "sim/ops/float_modes.h"
#include "sim/ops/fused_floats.h"
#include "sim/ops/lanewise.h"

namespace warpscope::sim {
namespace {

/// Calls `choose(T())` to set the handler, and applies the instruction's modifiers to it.
template <class Choose>
void arithmetic(Decoder& d, Role role, Choose choose) {
  d.op().role = role;
  with_real(d.type(), choose);
  apply_float_modes(d, read_rounding(d), d.type(), d.type());
}

template <double (*function)(double)>
void approximate(Decoder& d) {
  d.has("approx");
  arithmetic(d, Role::other, [&]<class T>(T) {
    per_lane(d, [](T a) { return canonical(static_cast<T>(function(a))); });
  });
}

double reciprocal_root(double a) { return 1 / std::sqrt(a); }

/// The angle that the special function unit works with. It converts the argument to turns, rounding
/// towards zero, and keeps 25 bits of the fraction, so that large and tiny angles lose their
/// digits.
double reduced_angle(double angle) {
  constexpr double turn = 2 * std::numbers::pi;
  const double exact = angle * static_cast<float>(1 / turn);
  auto turns = static_cast<float>(exact);
  if (std::abs(turns) > std::abs(exact)) turns = std::nextafter(turns, 0.0F);
  return turn * std::trunc(std::fmod(turns, 1.0F) * 0x1p25) * 0x1p-25;
}

double sine(double a) { return std::sin(reduced_angle(a)); }
double cosine(double a) { return std::cos(reduced_angle(a)); }
double logarithm(double a) { return std::log2(a); }
double power_of_two(double a) { return std::exp2(a); }
double hyperbolic_tangent(double a) { return std::tanh(a); }

}  // namespace

void decode_float_add(Decoder& d) {
  arithmetic(d, Role::add,
             [&]<class T>(T) { vectorised(d, [](T a, T b) { return canonical(a + b); }); });
}

void decode_float_sub(Decoder& d) {
  arithmetic(d, Role::add,
             [&]<class T>(T) { vectorised(d, [](T a, T b) { return canonical(a - b); }); });
}

void decode_float_mul(Decoder& d) {
  arithmetic(d, Role::multiply,
             [&]<class T>(T) { vectorised(d, [](T a, T b) { return canonical(a * b); }); });
}

void decode_float_fma(Decoder& d) {
  arithmetic(d, Role::multiply_add, [&]<class T>(T) {
    vectorised(d, [](T a, T b, T c) { return canonical(std::fma(a, b, c)); });
    if (std::is_same_v<T, float> && !d.wide_vectors()) d.op().run = through_doubles::multiply_add;
  });
}

void decode_float_div(Decoder& d) {
  if (d.one_of({"approx", "full"}) == 0) {
    // A GPU multiplies by the reciprocal, which it flushes to zero if that is subnormal.
    return arithmetic(d, Role::other, [&]<class T>(T) {
      per_lane(d, [](T a, T b) {
        return canonical(std::abs(b) > 0x1p126F ? a * std::copysign(T{0}, b) : a / b);
      });
    });
  }
  arithmetic(d, Role::other,
             [&]<class T>(T) { vectorised(d, [](T a, T b) { return canonical(a / b); }); });
}

void decode_rcp(Decoder& d) {
  d.has("approx");
  arithmetic(d, Role::other,
             [&]<class T>(T) { per_lane(d, [](T a) { return canonical(1 / a); }); });
}

void decode_sqrt(Decoder& d) {
  d.has("approx");
  arithmetic(d, Role::other,
             [&]<class T>(T) { per_lane(d, [](T a) { return canonical(std::sqrt(a)); }); });
}

void decode_float_neg(Decoder& d) {
  arithmetic(d, Role::other, [&]<class T>(T) { vectorised(d, [](T a) { return canonical(-a); }); });
}

void decode_float_abs(Decoder& d) {
  arithmetic(d, Role::other,
             [&]<class T>(T) { vectorised(d, [](T a) { return canonical(std::abs(a)); }); });
}

void decode_float_min_max(Decoder& d) {
  arithmetic(d, Role::other, [&]<class T>(T) {
    per_lane(d,
             [](T a, T b, uint32_t larger, uint32_t nan_wins) {
               const bool any_nan = std::isnan(a) || std::isnan(b);
               return canonical(nan_wins != 0 && any_nan ? a + b : extreme(a, b, larger != 0));
             },
             {d.opcode() == Opcode::max ? 1U : 0U, d.has("NaN") ? 1U : 0U});
  });
}

void decode_copysign(Decoder& d) {
  with_real(d.type(),
            [&]<class T>(T) { per_lane(d, [](T sign, T a) { return std::copysign(a, sign); }); });
}

void decode_testp(Decoder& d) {
  const auto test = d.one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  with_real(d.type(), [&]<class T>(T) {
    per_lane(d,
             [](T a, uint32_t which) {
               const bool is_subnormal = std::fpclassify(a) == FP_SUBNORMAL;
               // PTX counts zero as normal.
               return std::array{std::isfinite(a),
                                 std::isinf(a),
                                 !std::isnan(a),
                                 std::isnan(a),
                                 std::isfinite(a) && !is_subnormal,
                                 is_subnormal}[which];
             },
             {static_cast<uint64_t>(test.value_or(0))});
  });
}

void decode_rsqrt(Decoder& d) { approximate<reciprocal_root>(d); }
void decode_sin(Decoder& d) { approximate<sine>(d); }
void decode_cos(Decoder& d) { approximate<cosine>(d); }
void decode_lg2(Decoder& d) { approximate<logarithm>(d); }
void decode_float_ex2(Decoder& d) { approximate<power_of_two>(d); }
void decode_float_tanh(Decoder& d) { approximate<hyperbolic_tangent>(d); }

}  // namespace warpscope::sim
