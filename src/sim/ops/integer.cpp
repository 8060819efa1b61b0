// Integer arithmetic. It wraps, so signed values are added and multiplied as unsigned ones.

#include <algorithm>
#include <limits>

#include "sim/ops/lanewise.h"
#include "sim/ops/packed.h"

namespace warpscope::sim {
namespace {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

/// An integer of the same sign that holds any product of two T.
template <class T>
using Product =
    std::conditional_t<sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, Int128, Uint128>,
                       std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;
/// The register that a `.wide` product of two T goes to.
template <class T>
using WideWord = std::conditional_t<sizeof(T) == 2, uint32_t, uint64_t>;

template <class T>
T high_product(T a, T b) {
  return static_cast<T>(Product<T>{a} * b >> (8 * sizeof(T)));
}

template <class T>
T wrapping_add(T a, T b) {
  return static_cast<T>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}

template <class T>
T wrapping_negate(T a) {
  return static_cast<T>(0 - static_cast<uint64_t>(a));
}

int32_t saturated(int64_t value) {
  return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX));
}

enum CarryMode : uint8_t {
  carry_in = 1,
  carry_out = 2,
  subtracts = 4,
  low_part = 8,
  high_part = 16
};

/// add, sub and mad with a carry flag, as multi-word arithmetic uses them.
template <class T>
void with_carry(Context& context, const Op& op, LaneMask lanes) {
  using Word = std::make_unsigned_t<T>;
  const Ref flag{carry_predicate, Bank::predicates};
  for (const int lane : EachLane(lanes)) {
    auto left = static_cast<Word>(context.value(op.source[0], lane));
    auto right = static_cast<Word>(context.value(op.source[1], lane));
    if ((op.mode & (low_part | high_part)) != 0) {
      left = (op.mode & low_part) != 0 ? left * right : high_product<T>(left, right);
      right = static_cast<Word>(context.value(op.source[2], lane));
    }
    const Uint128 addend =
        Uint128{right} + ((op.mode & carry_in) != 0 ? context.value(flag, lane) : 0);
    const Uint128 exact = (op.mode & subtracts) != 0 ? left - addend : left + addend;
    context.set_value(op.destination[0], lane, static_cast<Word>(exact));
    if ((op.mode & carry_out) != 0)
      context.set_value(flag, lane, exact >> (8 * sizeof(T)) != 0 ? 1 : 0);
  }
}

/// The 64-bit addition, which most addresses need. It adds the low and the high row separately,
/// which saves joining and splitting them.
void add_wide(Context& context, const Op& op, LaneMask lanes) {
  const Row* const a = context.rows(op.source[0]);
  const Row* const b = context.rows(op.source[1]);
  Results<uint64_t> sum;
  for (int lane = 0; lane < warp_size; ++lane) {
    const uint32_t low = a[0].word[lane] + b[0].word[lane];
    sum.rows[0].word[lane] = low;
    sum.rows[1].word[lane] = a[1].word[lane] + b[1].word[lane] + (low < a[0].word[lane] ? 1 : 0);
  }
  sum.store(context, op.destination[0], lanes);
}

}  // namespace

void decode_int_add(Decoder& d) {
  if (decode_16x2(d)) return;
  if (const uint64_t tag = d.local_array_tag(d.operand(1), d.operand(2))) {
    return vectorised(d, [](uint64_t a, uint64_t b, uint64_t c) { return a + b + c; }, {tag});
  }
  if (d.has("cc")) return decode_with_carry(d);
  if (d.has("sat"))
    return per_lane(d, [](int32_t a, int32_t b) { return saturated(int64_t{a} + b); });
  with_word(d.type(), [&]<class T>(T) { vectorised(d, [](T a, T b) { return a + b; }); });
  if (bytes_of(d.type()) == 8) d.op().run = fastest<add_wide>(d);
}

void decode_int_sub(Decoder& d) {
  if (d.has("cc")) return decode_with_carry(d);
  if (d.has("sat"))
    return per_lane(d, [](int32_t a, int32_t b) { return saturated(int64_t{a} - b); });
  with_word(d.type(), [&]<class T>(T) { vectorised(d, [](T a, T b) { return a - b; }); });
}

void decode_int_mul(Decoder& d) {
  if (d.has("lo")) {
    return with_word(d.type(), [&]<class T>(T) { vectorised(d, [](T a, T b) { return a * b; }); });
  }
  with_integer(d.type(), [&]<class T>(T) {
    if (d.has("hi")) return per_lane(d, [](T a, T b) { return high_product(a, b); });
    if constexpr (sizeof(T) < 8) {
      if (d.has("wide")) {
        return vectorised(d, [](T a, T b) { return static_cast<WideWord<T>>(Product<T>{a} * b); });
      }
    }
    throw Unsupported();
  });
}

void decode_int_mad(Decoder& d) {
  if (d.has("cc")) return decode_with_carry(d);
  if (d.has("lo")) {
    return with_word(d.type(),
                     [&]<class T>(T) { vectorised(d, [](T a, T b, T c) { return a * b + c; }); });
  }
  with_integer(d.type(), [&]<class T>(T) {
    if (d.has("hi"))
      return per_lane(d, [](T a, T b, T c) { return wrapping_add(high_product(a, b), c); });
    if constexpr (sizeof(T) < 8) {
      if (d.has("wide")) {
        return vectorised(d, [](T a, T b, WideWord<T> c) {
          return static_cast<WideWord<T>>(Product<T>{a} * b) + c;
        });
      }
    }
    throw Unsupported();
  });
}

void decode_with_carry(Decoder& d) {
  using enum Opcode;
  const bool multiplies = is_any_of(d.opcode(), {mad, madc});
  d.op().mode =
      (is_any_of(d.opcode(), {addc, subc, madc}) ? carry_in : 0) | (d.has("cc") ? carry_out : 0) |
      (is_any_of(d.opcode(), {sub, subc}) ? subtracts : 0) |
      (multiplies && d.has("lo") ? low_part : 0) | (multiplies && d.has("hi") ? high_part : 0);
  const std::array types{d.type(), d.type(), d.type()};
  d.bind(d.type(), std::span(types).first(multiplies ? 3 : 2), {});
  if (bytes_of(d.type()) == 8) {
    d.op().run = is_signed(d.type()) ? with_carry<int64_t> : with_carry<uint64_t>;
  } else {
    d.op().run = is_signed(d.type()) ? with_carry<int32_t> : with_carry<uint32_t>;
  }
}

void decode_mul24(Decoder& d) {
  const auto meaning = [](uint32_t a, uint32_t b, uint32_t c, uint32_t sign, uint32_t shift) {
    return static_cast<uint32_t>(extend(a, 3, sign != 0) * extend(b, 3, sign != 0) >> shift) + c;
  };
  const uint64_t sign = is_signed(d.type()) ? 1 : 0;
  const uint64_t shift = 16 * d.one_of({"lo", "hi"}).value_or(0);
  d.opcode() == Opcode::mul24 ? per_lane(d, meaning, {0, sign, shift})
                              : per_lane(d, meaning, {sign, shift});
}

// PTX leaves division by zero open. These are the values that an H100 gives.
void decode_int_div(Decoder& d) {
  with_integer(d.type(), [&]<class T>(T) {
    per_lane(d, [](T a, T b) {
      if (b == 0) return static_cast<T>(-1);
      return std::is_signed_v<T> && b == static_cast<T>(-1) ? wrapping_negate(a)
                                                            : static_cast<T>(a / b);
    });
  });
}

void decode_int_rem(Decoder& d) {
  with_integer(d.type(), [&]<class T>(T) {
    per_lane(d, [](T a, T b) {
      if (b == 0) return static_cast<T>(-1);
      return std::is_signed_v<T> && b == static_cast<T>(-1) ? T{0} : static_cast<T>(a % b);
    });
  });
}

void decode_int_neg(Decoder& d) {
  with_word(d.type(), [&]<class T>(T) { vectorised(d, [](T a) { return 0 - a; }); });
}

void decode_int_abs(Decoder& d) {
  with_integer(d.type(), [&]<class T>(T) {
    per_lane(d, [](T a) { return std::cmp_less(a, 0) ? wrapping_negate(a) : a; });
  });
}

void decode_int_min(Decoder& d) {
  if (decode_16x2(d)) return;
  with_integer(d.type(),
               [&]<class T>(T) { vectorised(d, [](T a, T b) { return a < b ? a : b; }); });
}

void decode_int_max(Decoder& d) {
  if (decode_16x2(d)) return;
  with_integer(d.type(),
               [&]<class T>(T) { vectorised(d, [](T a, T b) { return a < b ? b : a; }); });
}

void decode_sad(Decoder& d) {
  with_integer(d.type(), [&]<class T>(T) {
    per_lane(d, [](T a, T b, T c) {
      return wrapping_add(wrapping_add(std::max(a, b), wrapping_negate(std::min(a, b))), c);
    });
  });
}

void decode_dot_product(Decoder& d) {
  const uint64_t a_bytes = d.opcode() == Opcode::dp4a ? 1 : 2;
  const uint64_t signs = (is_signed(d.type(0)) ? 1 : 0) | (is_signed(d.type(1)) ? 2 : 0);
  const uint64_t first_of_b = 2 * d.one_of({"lo", "hi"}).value_or(0);
  per_lane(d,
           [](uint32_t a, uint32_t b, uint32_t sum, uint32_t bytes, uint32_t flags) {
             for (uint32_t i = 0; i < 4 / bytes; ++i) {
               sum += extend(a >> (8 * bytes * i), bytes, (flags & 1) != 0) *
                      extend(b >> (8 * (i + flags / 4)), 1, (flags & 2) != 0);
             }
             return sum;
           },
           {a_bytes, signs + 4 * first_of_b});
}

}  // namespace warpscope::sim
