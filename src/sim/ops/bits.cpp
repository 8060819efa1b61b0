// Logic, shifts and bit fields.

#include <algorithm>
#include <functional>

#include "sim/ops/lanewise.h"

namespace warpscope::sim {
namespace {

template <class T>
constexpr uint32_t bits_in = 8 * sizeof(T);

constexpr uint64_t low_bits(uint32_t count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

/// A count of bits, of which `.clamp` allows 32 and `.wrap` takes the low five.
uint32_t bit_count(uint32_t count, uint32_t clamps) {
  return clamps != 0 ? std::min(count, 32U) : count % 32;
}

template <class Operation>
void on_predicates(Context& context, const Op& op, LaneMask lanes) {
  context.set_predicate(
      op.destination[0],
      Operation()(context.predicate(op.source[0]), context.predicate(op.source[1])), lanes);
}

template <class Operation>
void logic(Decoder& d) {
  if (d.type() == ptx::Type::pred) {
    d.bind(d.type(), std::array{d.type(), d.type()}, {});
    d.op().run = on_predicates<Operation>;
    return;
  }
  with_word(d.type(),
            [&]<class T>(T) { vectorised(d, [](T a, T b) { return Operation()(a, b); }); });
}

}  // namespace

void decode_not(Decoder& d) {
  if (d.type() == ptx::Type::pred) {
    d.bind(d.type(), std::array{d.type()}, {});
    d.add_source(Ref{true_predicate, Bank::predicates});
    d.op().run = on_predicates<std::bit_xor<>>;
    return;
  }
  with_word(d.type(), [&]<class T>(T) { vectorised(d, [](T a) { return ~a; }); });
}

void decode_cnot(Decoder& d) {
  with_integer(d.type(),
               [&]<class T>(T) { per_lane(d, [](T a) { return static_cast<T>(a == 0); }); });
}

void decode_lop3(Decoder& d) {
  per_lane(d, [](uint32_t a, uint32_t b, uint32_t c, uint32_t truth_table) {
    uint32_t result = 0;
    for (const int row : EachLane(truth_table & 0xff)) {
      result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    }
    return result;
  });
}

void decode_shl(Decoder& d) {
  with_word(d.type(), [&]<class T>(T) {
    vectorised(d, [](T a, uint32_t count) { return count < bits_in<T> ? a << count : T{0}; });
  });
}

void decode_shr(Decoder& d) {
  with_integer(d.type(), [&]<class T>(T) {
    vectorised(d, [](T a, uint32_t count) {
      const auto shifted = static_cast<T>(a >> std::min(count, bits_in<T> - 1));
      return std::is_signed_v<T> || count < bits_in<T> ? shifted : T{0};
    });
  });
}

void decode_shf(Decoder& d) {
  per_lane(d,
           [](uint32_t low, uint32_t high, uint32_t count, uint32_t to_right, uint32_t clamps) {
             count = bit_count(count, clamps);
             return static_cast<uint32_t>((uint64_t{high} << 32 | low) >>
                                          (to_right != 0 ? count : 32 - count));
           },
           {static_cast<uint64_t>(d.one_of({"l", "r"}).value_or(0)),
            static_cast<uint64_t>(d.one_of({"wrap", "clamp"}).value_or(0))});
}

void decode_popc(Decoder& d) {
  with_word(d.type(), [&]<class T>(T) { per_lane(d, [](T a) { return std::popcount(a); }); });
}

void decode_clz(Decoder& d) {
  with_word(d.type(), [&]<class T>(T) { per_lane(d, [](T a) { return std::countl_zero(a); }); });
}

void decode_brev(Decoder& d) {
  with_word(d.type(), [&]<class T>(T) {
    per_lane(d, [](T a) {
      T result = 0;
      for (uint32_t bit = 0; bit < bits_in<T>; ++bit) result = result << 1 | ((a >> bit) & 1);
      return result;
    });
  });
}

void decode_bfind(Decoder& d) {
  with_word(d.type(), [&]<class T>(T) {
    per_lane(d,
             [](T a, uint32_t sign, uint32_t from_top) -> uint32_t {
               if (sign != 0 && a >> (bits_in<T> - 1) != 0) a = ~a;
               if (a == 0) return ~0U;
               return from_top != 0 ? std::countl_zero(a) : std::bit_width(a) - 1;
             },
             {is_signed(d.type()) ? 1U : 0U, d.has("shiftamt") ? 1U : 0U});
  });
}

void decode_fns(Decoder& d) {
  per_lane(d, [](uint32_t mask, uint32_t base, int32_t offset) {
    if (offset == 0) return base < 32 && has_lane(mask, base) ? base : ~0U;
    int64_t left = std::abs(int64_t{offset});
    for (uint32_t bit = base; bit < 32; bit += offset > 0 ? 1 : -1) {
      if (has_lane(mask, bit) && --left == 0) return bit;
    }
    return ~0U;
  });
}

void decode_bfe(Decoder& d) {
  with_word(d.type(), [&]<class T>(T) {
    per_lane(d,
             [](T a, uint8_t start, uint8_t length, uint32_t sign) {
               const uint32_t first = std::min<uint32_t>(start, bits_in<T>);
               const uint32_t taken = std::min<uint32_t>(length, bits_in<T> - first);
               const uint64_t field = taken == 0 ? 0 : (a >> first) & low_bits(taken);
               const bool negative =
                   sign != 0 && length > 0 && ((a >> (first + taken - 1)) & 1) != 0;
               return static_cast<T>(negative ? field | ~low_bits(taken) : field);
             },
             {is_signed(d.type()) ? 1U : 0U});
  });
}

void decode_bfi(Decoder& d) {
  with_word(d.type(), [&]<class T>(T) {
    per_lane(d, [](T field, T into, uint8_t start, uint8_t length) {
      if (start >= bits_in<T>) return into;
      const auto mask = static_cast<T>(low_bits(length) << start);
      return (into & ~mask) | ((field << start) & mask);
    });
  });
}

void decode_bmsk(Decoder& d) {
  per_lane(d,
           [](uint32_t start, uint32_t length, uint32_t clamps) {
             return static_cast<uint32_t>(low_bits(bit_count(length, clamps))
                                          << bit_count(start, clamps));
           },
           {static_cast<uint64_t>(d.one_of({"wrap", "clamp"}).value_or(0))});
}

void decode_szext(Decoder& d) {
  per_lane(d,
           [](uint32_t a, uint32_t length, uint32_t clamps, uint32_t sign) {
             const auto mask = static_cast<uint32_t>(low_bits(bit_count(length, clamps)));
             return sign != 0 && (a & mask) > mask / 2 ? a | ~mask : a & mask;
           },
           {static_cast<uint64_t>(d.one_of({"wrap", "clamp"}).value_or(0)),
            is_signed(d.type()) ? 1U : 0U});
}

void decode_prmt(Decoder& d) {
  per_lane(d, [](uint32_t a, uint32_t b, uint32_t selectors) {
    uint32_t result = 0;
    for (int byte = 0; byte < 4; ++byte, selectors >>= 4) {
      const uint32_t picked = ((uint64_t{b} << 32 | a) >> (8 * (selectors & 7))) & 0xff;
      result |= ((selectors & 8) != 0 ? (picked >> 7) * 0xff : picked) << (8 * byte);
    }
    return result;
  });
}

void decode_and(Decoder& d) { logic<std::bit_and<>>(d); }
void decode_or(Decoder& d) { logic<std::bit_or<>>(d); }
void decode_xor(Decoder& d) { logic<std::bit_xor<>>(d); }

}  // namespace warpscope::sim
