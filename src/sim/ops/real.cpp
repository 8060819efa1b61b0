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

void add(Decoder& d) {
  arithmetic(d, Role::add,
             [&]<class T>(T) { vectorised(d, [](T a, T b) { return canonical(a + b); }); });
}

void subtract(Decoder& d) {
  arithmetic(d, Role::add,
             [&]<class T>(T) { vectorised(d, [](T a, T b) { return canonical(a - b); }); });
}

void multiply(Decoder& d) {
  arithmetic(d, Role::multiply,
             [&]<class T>(T) { vectorised(d, [](T a, T b) { return canonical(a * b); }); });
}

void multiply_add(Decoder& d) {
  arithmetic(d, Role::multiply_add, [&]<class T>(T) {
    vectorised(d, [](T a, T b, T c) { return canonical(std::fma(a, b, c)); });
    if (std::is_same_v<T, float> && !d.wide_vectors()) d.op().run = through_doubles::multiply_add;
  });
}

void divide(Decoder& d) {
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

void reciprocal(Decoder& d) {
  d.has("approx");
  arithmetic(d, Role::other,
             [&]<class T>(T) { per_lane(d, [](T a) { return canonical(1 / a); }); });
}

void square_root(Decoder& d) {
  d.has("approx");
  arithmetic(d, Role::other,
             [&]<class T>(T) { per_lane(d, [](T a) { return canonical(std::sqrt(a)); }); });
}

void negate(Decoder& d) {
  arithmetic(d, Role::other, [&]<class T>(T) { vectorised(d, [](T a) { return canonical(-a); }); });
}

void absolute(Decoder& d) {
  arithmetic(d, Role::other,
             [&]<class T>(T) { vectorised(d, [](T a) { return canonical(std::abs(a)); }); });
}

void minimum_or_maximum(Decoder& d) {
  arithmetic(d, Role::other, [&]<class T>(T) {
    per_lane(d,
             [](T a, T b, uint32_t larger, uint32_t nan_wins) {
               const bool any_nan = std::isnan(a) || std::isnan(b);
               return canonical(nan_wins != 0 && any_nan ? a + b : extreme(a, b, larger != 0));
             },
             {d.opcode() == "max" ? 1U : 0U, d.has("NaN") ? 1U : 0U});
  });
}

void copy_sign(Decoder& d) {
  with_real(d.type(),
            [&]<class T>(T) { per_lane(d, [](T sign, T a) { return std::copysign(a, sign); }); });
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

void test_class(Decoder& d) {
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

constexpr auto table = std::to_array<Meaning>({
    {"add", Family::real, add},
    {"sub", Family::real, subtract},
    {"mul", Family::real, multiply},
    {"fma", Family::real, multiply_add},
    {"mad", Family::real, multiply_add},
    {"div", Family::real, divide},
    {"rcp", Family::real, reciprocal},
    {"sqrt", Family::real, square_root},
    {"neg", Family::real, negate},
    {"abs", Family::real, absolute},
    {"min", Family::real, minimum_or_maximum},
    {"max", Family::real, minimum_or_maximum},
    {"copysign", Family::real, copy_sign},
    {"rsqrt", Family::real, approximate<reciprocal_root>},
    {"sin", Family::real, approximate<sine>},
    {"cos", Family::real, approximate<cosine>},
    {"lg2", Family::real, approximate<logarithm>},
    {"ex2", Family::real, approximate<power_of_two>},
    {"tanh", Family::real, approximate<hyperbolic_tangent>},
    {"testp", Family::real, test_class},
});

}  // namespace

std::span<const Meaning> real_instructions() { return table; }

}  // namespace warpscope::sim
