// Conversions between all integer and floating-point types.

#include <algorithm>
#include <cmath>

#include "sim/ops/float_modes.h"
#include "sim/ops/half_layout.h"
#include "sim/ops/lanewise.h"

namespace warpscope::sim {
namespace {

using ptx::Type;

/// All that a conversion needs to know, kept in one constant operand.
struct alignas(8) Conversion {
  Type to;
  Type from;
  Rounding rounding;
  bool to_whole;
  bool saturates;
  bool not_negative;
  uint16_t padding = 0;

  uint64_t largest() const {
    return extend(~uint64_t{0}, bytes_of(to), false) >> (is_signed(to) ? 1 : 0);
  }
  uint64_t smallest() const { return is_signed(to) ? ~largest() : 0; }

  uint64_t real_bits(double value) const {
    if (to == Type::f64) return std::bit_cast<uint64_t>(value);
    if (to == Type::f32) return std::bit_cast<uint32_t>(canonical(static_cast<float>(value)));
    if (saturates) value = value > 0 ? std::min(value, 1.0) : 0;
    if (not_negative && value <= 0) value = 0;
    return format_of(to).encode(value, rounding);
  }

  uint64_t from_integer(uint64_t bits) const {
    bits = extend(bits, bytes_of(from), is_signed(from));
    const bool negative = is_signed(from) && static_cast<int64_t>(bits) < 0;
    // The conversion goes straight to float. By way of double, a 64-bit integer would be rounded
    // twice.
    if (to == Type::f32) {
      return std::bit_cast<uint32_t>(negative ? static_cast<float>(static_cast<int64_t>(bits))
                                              : static_cast<float>(bits));
    }
    if (is_float(to)) {
      return real_bits(negative ? static_cast<double>(static_cast<int64_t>(bits))
                                : static_cast<double>(bits));
    }
    if (saturates && negative) bits = is_signed(to) ? std::max(bits, smallest()) : 0;
    if (saturates && !negative) bits = std::min(bits, largest());
    return extend(bits, bytes_of(to), is_signed(to));
  }

  uint64_t from_real(uint64_t bits) const {
    double value = from == Type::f64   ? std::bit_cast<double>(bits)
                   : from == Type::f32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                                       : half_value(from, bits, 0, false);
    if (to_whole) value = round_whole(value, rounding);
    if (is_float(to)) return real_bits(value);
    if (std::isnan(value)) {
      const bool involves_64_bits = from == Type::f64 || bytes_of(to) == 8;
      const uint64_t top_bit = uint64_t{1} << (8 * bytes_of(to) - 1);
      return involves_64_bits ? extend(top_bit, bytes_of(to), is_signed(to)) : 0;
    }
    if (value >= static_cast<double>(largest())) return largest();
    if (value <= static_cast<double>(static_cast<int64_t>(smallest()))) return smallest();
    return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value))
                     : static_cast<uint64_t>(value);
  }

  uint64_t operator()(uint64_t bits) const {
    return is_float(from) ? from_real(bits) : from_integer(bits);
  }
};

void convert_in_general(Context& context, const Op& op, LaneMask lanes) {
  const auto convert = std::bit_cast<Conversion>(context.value(op.source[op.source_count - 1], 0));
  for (const int lane : EachLane(lanes)) {
    uint64_t bits = convert(context.value(op.source[0], lane));
    if (halves_in(convert.to) == 2) bits = bits << 16 | convert(context.value(op.source[1], lane));
    context.set_value(op.destination[0], lane, bits);
  }
}

/// Decodes the integer conversions that index arithmetic is full of. Returns false for any other.
bool decode_common(Decoder& d, Type to, Type from) {
  if (is_float(to) || is_float(from) || d.has("sat")) return false;
  const ptx::Operand& result = d.operand(0);
  const bool to_wide_register =
      result.kind == ptx::Operand::Kind::reg && d.routine().register_places[result.index].wide;
  if (bytes_of(to) == 8 && from == Type::s32) {
    vectorised(d, [](int32_t a) { return int64_t{a}; });
  } else if (bytes_of(to) == 8 && from == Type::u32) {
    vectorised(d, [](uint32_t a) { return uint64_t{a}; });
  } else if (bytes_of(to) == 4 && bytes_of(from) >= 4 && !to_wide_register) {
    vectorised(d, [](uint32_t a) { return a; });
  } else {
    return false;
  }
  return true;
}

/// Fast handlers for the conversions in expf and in everyday arithmetic. Returns null for any
/// other.
Handler quick_handler(Decoder& d, const Conversion& conversion) {
  const auto handler = [&]<class Function>(Function) {
    return fastest<Lanewise<Function>::on_all>(d);
  };
  const auto is = [&](Type from, Type to) {
    return conversion.from == from && conversion.to == to && !conversion.to_whole;
  };
  if (d.op().destination[0].wide != (conversion.to == Type::f64)) return nullptr;
  if (is(Type::f32, Type::f32)) return handler([](float a) { return canonical(a); });
  if (is(Type::s32, Type::f32)) return handler([](int32_t a) { return static_cast<float>(a); });
  if (is(Type::f32, Type::f64)) return handler([](float a) { return double{a}; });
  if (is(Type::f64, Type::f32))
    return handler([](double a) { return canonical(static_cast<float>(a)); });
  return nullptr;
}

}  // namespace

void decode_cvt(Decoder& d) {
  const Type to = d.type(0);
  const Type from = d.type(1);
  if (to == Type::tf32 && d.has("rna")) {
    d.op().role = Role::move;
    return per_lane(d, [](float a) {
      const auto bits = std::bit_cast<uint32_t>(a);
      return std::isfinite(a) ? (bits + 0x1000) & ~0x1fffU : bits;
    });
  }
  if (to == Type::tf32 || from == Type::tf32 || halves_in(from) == 2) throw Unsupported();
  if (decode_common(d, to, from)) return;

  const auto whole = d.one_of({"rni", "rzi", "rmi", "rpi"});
  const Conversion conversion{.to = to,
                              .from = from,
                              .rounding = whole ? static_cast<Rounding>(*whole) : read_rounding(d),
                              .to_whole = whole.has_value(),
                              .saturates = d.has("sat"),
                              .not_negative = d.has("relu")};
  const std::array sources{from, from, Type::b64};
  d.bind(to, std::span(sources).last(halves_in(to) + 1), {std::bit_cast<uint64_t>(conversion)});
  const Handler quick = quick_handler(d, conversion);
  d.op().run = quick != nullptr ? quick : convert_in_general;
  if (is_float(to) && is_float(from)) d.op().role = Role::move;
  const bool hardware_rounds = !whole && (to == Type::f32 || to == Type::f64);
  apply_float_modes(d, hardware_rounds ? conversion.rounding : Rounding::nearest_even, from, to);
}

}  // namespace warpscope::sim
