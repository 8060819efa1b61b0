#include "sim/check/undefined_bits.h"

#include <algorithm>
#include <cstring>

namespace warpscope::sim {
namespace {

using ptx::Type;

uint64_t low_bits(uint64_t count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

uint64_t permuted(uint64_t bytes, uint64_t selector) {
  uint64_t result = 0;
  for (int i = 0; i < 4; ++i, selector >>= 4) {
    const uint64_t byte = bytes >> (8 * (selector % 8)) & 0xff;
    result |= ((selector & 8) == 0 ? byte : byte / 0x80 * 0xff) << (8 * i);
  }
  return result;
}

}  // namespace

void UndefinedRows::open(uint32_t first, uint32_t count, LaneMask lanes) {
  if (undefined_.size() < first + count) {
    undefined_.resize(first + count);
    details_.resize(first + count);
  }
  for (uint32_t row = first; row < first + count; ++row) {
    undefined_[row] |= lanes;
    details_[row].written &= ~lanes;
  }
}

Undefined UndefinedRows::get(uint32_t row, int lane) const {
  if (!has_lane(undefined_[row], lane)) return {};
  const Detail& detail = details_[row];
  if (!has_lane(detail.written, lane)) return {UINT32_MAX};
  return {detail.bits[lane], detail.origins[lane]};
}

void UndefinedRows::set(uint32_t row, int lane, Undefined value) {
  const auto bits = static_cast<uint32_t>(value.bits);
  if (bits == 0) return define(row, lane_bit(lane));
  undefined_[row] |= lane_bit(lane);
  Detail& detail = details_[row];
  detail.written |= lane_bit(lane);
  detail.bits[lane] = bits;
  detail.origins[lane] = value.origin;
}

void UndefinedBytes::open(size_t first, size_t count) {
  if (bits_.size() < first + count) {
    bits_.resize(first + count);
    origins_.resize(first + count);
  }
  std::fill_n(bits_.begin() + first, count, 0xff);
  std::fill_n(origins_.begin() + first, count, 0);
}

Undefined UndefinedBytes::get(size_t at, uint32_t bytes) const {
  uint64_t bits = 0;
  // With a constant size, the usual case is one instruction.
  bytes == 4 ? std::memcpy(&bits, &bits_[at], 4) : std::memcpy(&bits, &bits_[at], bytes);
  return bits == 0 ? Undefined{} : Undefined{bits, origins_[at + std::countr_zero(bits) / 8]};
}

void UndefinedBytes::set(size_t at, uint32_t bytes, Undefined value) {
  bytes == 4 ? std::memcpy(&bits_[at], &value.bits, 4)
             : std::memcpy(&bits_[at], &value.bits, bytes);
  if (value) std::fill_n(origins_.begin() + at, bytes, value.origin);
}

BitRule::BitRule(const Op& op) {
  if (op.instruction == nullptr) return;
  const ptx::Instruction& instruction = *op.instruction;
  const BitFlow flow = traits_of(op.opcode).bit_flow;
  const std::vector<Type> types = instruction.types();
  gives_real_ = !types.empty() && is_float(types.front()) && op.destination_count > 0 &&
                op.destination[0].bank == Bank::registers;
  if (types.empty() || (flow == BitFlow::convert && std::ranges::any_of(types, ptx::is_float)) ||
      (flow == BitFlow::permute && instruction.modifiers.size() > 1))
    return;
  flow_ = op.opcode == Opcode::mov && op.source_count > 1 ? BitFlow::pack : flow;
  width_ = types.front() == Type::pred ? 1 : 8 * bytes_of(types.front());
  source_type_ = types.back();
}

std::optional<uint64_t> BitRule::apply(const Context& context, const Op& op, int lane,
                                       std::span<const Undefined> sources) const {
  const uint64_t all = low_bits(width_);
  const auto bits = [&](size_t index) { return index < sources.size() ? sources[index].bits : 0; };
  const auto value = [&](size_t index) { return context.value(op.source[index], lane); };
  const auto extended = [&] {
    return extend(bits(0), bytes_of(source_type_), is_signed(source_type_));
  };
  const auto unless = [&](uint64_t doubt, uint64_t result) {
    return doubt != 0 ? std::nullopt : std::optional(result & all);
  };
  const uint64_t a = bits(0);
  const uint64_t b = bits(1);
  switch (flow_) {
    case BitFlow::compute:
      break;
    case BitFlow::copy:
      return a & all;
    case BitFlow::pack: {
      const size_t part = width_ / sources.size();
      uint64_t packed = 0;
      for (size_t i = 0; i < sources.size(); ++i)
        packed |= (bits(i) & low_bits(part)) << (i * part);
      return packed;
    }
    case BitFlow::bit_xor:
      return (a | b) & all;
    case BitFlow::bit_and:  // A defined 0 makes the result's bit defined.
      return (a | b) & (a | value(0)) & (b | value(1)) & all;
    case BitFlow::bit_or:
      return (a | b) & (a | ~value(0)) & (b | ~value(1)) & all;
    case BitFlow::select:
      return unless(bits(2), value(2) != 0 ? a : b);
    case BitFlow::convert:
      return extended() & all;
    case BitFlow::shift_left:
      return unless(b, a << std::min<uint32_t>(value(1), 63));
    case BitFlow::shift_right: {
      const uint32_t count = std::min<uint32_t>(value(1), 63);
      return unless(b, is_signed(source_type_) ? static_cast<int64_t>(extended()) >> count
                                               : extended() >> count);
    }
    case BitFlow::extract:
      return unless(b | bits(2), a >> value(1) % 64 & low_bits(value(2) % 256));
    case BitFlow::insert: {
      const uint64_t field = low_bits(value(3) % 256) << value(2) % 64;
      return unless(bits(2) | bits(3), (a << value(2) % 64 & field) | (b & ~field));
    }
    case BitFlow::permute:
      return unless(bits(2), permuted((a & all) | b << 32, value(2)));
  }
  return std::nullopt;
}

}  // namespace warpscope::sim
