// Comparisons and selections.

#include <cmath>

#include "sim/ops/half_layout.h"
#include "sim/ops/lanewise.h"

namespace warpscope::sim {
namespace {

using ptx::Type;

/// A comparison is the set of relations for which it holds.
enum Relation : uint32_t { less = 1, equal = 2, greater = 4, unordered = 8 };

template <class T>
uint32_t relation(T a, T b) {
  const uint32_t ordered = (a < b ? less : 0U) | (a == b ? equal : 0U) | (a > b ? greater : 0U);
  return ordered == 0 ? unordered : ordered;
}

uint32_t read_comparison(Decoder& d) {
  if (const auto position = d.one_of({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu",
                                      "equ", "leu", "gtu", "neu", "geu"})) {
    return *position + 1;  // The list is in the order of the sets.
  }
  const auto position = d.one_of({"lo", "ls", "hi", "hs"});
  if (!position) throw Unsupported();
  return std::array<uint32_t, 4>{less, less | equal, greater, greater | equal}[*position];
}

/// All that a general comparison needs to know, kept in one constant operand.
struct Test {
  Type type;
  uint8_t relations;
  bool flushes;
  uint8_t combination;  ///< How the result is combined with source 2: and, or, xor.
  uint32_t yes;         ///< What `set` writes for true. For a pair, each half gets this.

  bool holds(uint64_t a, uint64_t b, int half) const {
    const int bytes = bytes_of(type);
    if (is_float(type)) return (relation(real(a, half), real(b, half)) & relations) != 0;
    // Flipping the sign bit makes unsigned order agree with signed order.
    const uint64_t flip = is_signed(type) ? uint64_t{1} << 63 : 0;
    return (relation(extend(a, bytes, flip != 0) ^ flip, extend(b, bytes, flip != 0) ^ flip) &
            relations) != 0;
  }

  double real(uint64_t bits, int half) const {
    if (is_half(type)) return half_value(type, bits, half, flushes);
    if (type == Type::f64) return std::bit_cast<double>(bits);
    const auto value = std::bit_cast<float>(static_cast<uint32_t>(bits));
    return flushes && std::fpclassify(value) == FP_SUBNORMAL ? 0 : value;
  }

  bool combined(bool result, bool other) const {
    return combination == 0   ? result && other
           : combination == 1 ? result || other
                              : result != other;
  }
};

void compare_in_general(Context& context, const Op& op, LaneMask lanes) {
  const auto test = std::bit_cast<Test>(context.value(op.source[3], 0));
  const bool is_pair = halves_in(test.type) == 2;
  for (const int lane : EachLane(lanes)) {
    const uint64_t a = context.value(op.source[0], lane);
    const uint64_t b = context.value(op.source[1], lane);
    const bool other = context.value(op.source[2], lane) != 0;
    const bool result = test.holds(a, b, 0);
    const bool first = test.combined(result, other);
    const bool second = test.combined(is_pair ? test.holds(a, b, 1) : !result, other);
    if (op.destination[0].bank == Bank::predicates) {
      context.set_value(op.destination[0], lane, first ? 1 : 0);
      if (op.destination_count > 1) context.set_value(op.destination[1], lane, second ? 1 : 0);
    } else {
      context.set_value(op.destination[0], lane,
                        (first ? test.yes : 0) | (is_pair && second ? test.yes << 16 : 0));
    }
  }
}

void decode_in_general(Decoder& d, Type result, Type type, uint32_t yes) {
  for (const ptx::Operand& destination : d.elements(0)) d.add_destination(destination, result);
  d.add_source(d.operand(1), type);
  d.add_source(d.operand(2), type);
  const auto combination = d.one_of({"and", "or", "xor"});
  combination ? d.add_source(d.operand(3), Type::pred)
              : d.add_source(Ref{true_predicate, Bank::predicates});
  d.add_constant(
      std::bit_cast<uint64_t>(Test{type, static_cast<uint8_t>(read_comparison(d)), d.has("ftz"),
                                   static_cast<uint8_t>(combination.value_or(0)), yes}));
  d.op().run = compare_in_general;
}

}  // namespace

void decode_setp(Decoder& d) {
  if (d.operand_count() != 3 || d.elements(0).size() != 1 || is_half(d.type()) || d.has("ftz")) {
    return decode_in_general(d, Type::pred, d.type(), 0);
  }
  const auto plain = [&]<class T>(T) {
    vectorised(d, [](T a, T b, uint32_t relations) { return (relation(a, b) & relations) != 0; },
               {read_comparison(d)});
  };
  is_float(d.type()) ? with_real(d.type(), plain) : with_integer(d.type(), plain);
}

void decode_set(Decoder& d) {
  const Type result = d.type(0);
  uint32_t yes = halves_in(d.type(1)) == 2 ? 0xffff : ~0U;
  if (is_float(result))
    yes = is_half(result) ? format_of(result).encode(1) : std::bit_cast<uint32_t>(1.0F);
  decode_in_general(d, result, d.type(1), yes);
}

void decode_selp(Decoder& d) {
  d.op().role = Role::select;
  const auto choose = [&]<class T>(T) {
    vectorised(d, [](T a, T b, bool first) { return first ? a : b; });
  };
  d.type() == Type::f64 ? choose(double{}) : with_word(d.type(), choose);
}

void decode_slct(Decoder& d) {
  with_word(d.type(0), [&]<class T>(T) {
    d.type(1) == Type::f32 ? per_lane(d, [](T a, T b, float c) { return c >= 0 ? a : b; })
                           : per_lane(d, [](T a, T b, int32_t c) { return c >= 0 ? a : b; });
  });
}

}  // namespace warpscope::sim
