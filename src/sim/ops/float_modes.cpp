#include "sim/ops/float_modes.h"

#include <algorithm>
#include <cfenv>

#include "sim/ops/directed_rounding.h"
#include "sim/ops/lanewise.h"

namespace warpscope::sim {
namespace {

enum Mode : uint8_t { flush_sources = 1, flush_result = 2, saturate = 4 };

uint32_t flushed(uint32_t bits) { return (bits & 0x7f800000) == 0 ? bits & 0x80000000 : bits; }

template <class Real, class Bits>
Bits between_0_and_1(Bits bits) {
  const auto value = std::bit_cast<Real>(bits);
  return std::bit_cast<Bits>(value > 0 ? std::min<Real>(value, 1) : 0);
}

#ifdef __EMSCRIPTEN__
constexpr bool hardware_rounds = false;
#else
constexpr bool hardware_rounds = true;
#endif

directed::Quad exact_value(ptx::Type type, uint64_t bits) {
  if (type == ptx::Type::f64) return std::bit_cast<double>(bits);
  bits = extend(bits, bytes_of(type), is_signed(type));
  return is_signed(type) ? directed::Quad(static_cast<int64_t>(bits)) : directed::Quad(bits);
}

/// Op::offset holds the type of the sources.
template <class Real, class Bits>
void round_in_software(Context& context, const Op& op, LaneMask lanes) {
  const Opcode opcode = op.opcode;
  for (const int lane : EachLane(lanes)) {
    const auto bits = [&](size_t index) { return context.value(op.source[index], lane); };
    const auto in = [&](size_t index) {
      return std::bit_cast<Real>(static_cast<Bits>(bits(index)));
    };
    const auto result = [&]() -> Real {
      using namespace directed;
      if (opcode == Opcode::fma || opcode == Opcode::mad)
        return multiply_add(in(0), in(1), in(2), op.rounding);
      if (opcode == Opcode::add) return multiply_add<Real>(in(0), 1, in(1), op.rounding);
      if (opcode == Opcode::sub) return multiply_add<Real>(in(0), 1, -in(1), op.rounding);
      if (opcode == Opcode::mul) return multiply(in(0), in(1), op.rounding);
      if (opcode == Opcode::div) return divide(in(0), in(1), op.rounding);
      if (opcode == Opcode::rcp) return divide<Real>(1, in(0), op.rounding);
      if (opcode == Opcode::sqrt) return square_root(in(0), op.rounding);
      return convert<Real>(exact_value(static_cast<ptx::Type>(op.offset), bits(0)), op.rounding);
    };
    context.set_value(op.destination[0], lane, std::bit_cast<Bits>(canonical(result())));
  }
}

void use_software_rounding(Decoder& decoder, ptx::Type sources, ptx::Type result) {
  Op& op = decoder.op();
  using enum Opcode;
  const bool widens = op.opcode == cvt && is_float(sources) && sources != ptx::Type::f64;
  if (widens || !is_any_of(op.opcode, {add, sub, mul, fma, mad, div, rcp, sqrt, cvt})) return;
  op.offset = static_cast<uint64_t>(sources);
  op.run = result == ptx::Type::f64 ? round_in_software<double, uint64_t>
                                    : round_in_software<float, uint32_t>;
}

void with_modes(Context& context, const Op& op, LaneMask lanes) {
  Op inner = op;
  for (uint32_t i = 0; (op.mode & flush_sources) != 0 && i < op.count; ++i) {
    inner.source[i] = {scratch_row + i, Bank::specials};
    std::ranges::transform(context.rows(op.source[i])->word,
                           context.rows_to_write(inner.source[i])->word.begin(), flushed);
  }
  // The arithmetic is behind a pointer, so no compiler can move it out of this rounding mode.
  constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const bool is_directed = hardware_rounds && op.rounding != Rounding::nearest_even;
  if (is_directed) std::fesetround(modes[static_cast<size_t>(op.rounding)]);
  op.inner(context, inner, lanes);
  if (is_directed) std::fesetround(FE_TONEAREST);

  if ((op.mode & (flush_result | saturate)) == 0) return;
  const Ref result = op.destination[0];
  if (result.wide) {
    for (const int lane : EachLane(lanes))
      context.set_value(result, lane, between_0_and_1<double>(context.value(result, lane)));
    return;
  }
  Row row = *context.rows(result);
  if ((op.mode & flush_result) != 0) {
    for (uint32_t& bits : row.word) bits = flushed(bits);
  }
  if ((op.mode & saturate) != 0) {
    for (uint32_t& bits : row.word) bits = between_0_and_1<float>(bits);
  }
  commit(*context.rows_to_write(result), row, lanes);
}

}  // namespace

Rounding read_rounding(Decoder& decoder) {
  return static_cast<Rounding>(decoder.one_of({"rn", "rz", "rm", "rp"}).value_or(0));
}

void apply_float_modes(Decoder& decoder, Rounding rounding, ptx::Type sources, ptx::Type result) {
  using ptx::Type;
  Op& op = decoder.op();
  const bool flushes = decoder.has("ftz");
  const bool is_real = result == Type::f32 || result == Type::f64;
  op.mode = (flushes && sources == Type::f32 ? flush_sources : 0) |
            (flushes && result == Type::f32 ? flush_result : 0) |
            (is_real && decoder.has("sat") ? saturate : 0);
  op.rounding = rounding;
  if (op.mode == 0 && rounding == Rounding::nearest_even) return;
  // Only the instruction's own operands are floats; the handler's constants follow them.
  op.count = std::min<size_t>(decoder.operand_count() - 1, 3);
  if (!hardware_rounds && rounding != Rounding::nearest_even)
    use_software_rounding(decoder, sources, result);
  op.inner = op.run;
  op.run = fastest<with_modes>(decoder);
}

}  // namespace warpscope::sim
