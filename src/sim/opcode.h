#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "sim/instruction_table.h"

namespace warpscope::sim {

/// The first word of a PTX instruction, such as `ld` in `ld.global.f32`.
enum class Opcode : uint8_t {
  unknown,
#define WARPSCOPE_ENUMERATOR(opcode, ...) opcode,
  WARPSCOPE_INSTRUCTIONS(WARPSCOPE_ENUMERATOR)
#undef WARPSCOPE_ENUMERATOR
};

/// Opcodes of one class become equally expensive machine code for operands of the same type.
enum class CostClass : uint8_t {
  unknown,     ///< The time model charges a default, and tells the user so.
  free,        ///< The assembler usually removes the instruction.
  issue_only,  ///< One instruction is issued. The model prices memory and tensor cores separately.
  add,
  negate,
  absolute,
  multiply,
  short_multiply,  ///< The factors are narrower than 32 bits.
  divide,
  root_or_power,
  sine,
  sfu,  ///< One instruction of a special function unit.
  min_max,
  compare,
  logic,
  word_logic,  ///< Like `logic`, but the cost is known only for integers of up to 32 bits.
  bit_field,
  convert,
  vote,
  warp_reduce,
};

/// How the bits of a result depend on the bits of the sources. With `compute`, every bit of the
/// result may depend on every bit of a source. The others only move, mask or choose bits.
// clang-format off
enum class BitFlow : uint8_t {
  compute, copy, pack, bit_xor, bit_and, bit_or, select, convert, shift_left, shift_right,
  extract, insert, permute,
};
// clang-format on

class Decoder;
/// Fills in an Op and chooses its handler, or throws Unsupported.
using DecodeFunction = void(Decoder&);

/// One row of the instruction table; instruction_table.h explains the columns.
struct OpcodeTraits {
  std::string_view name;
  CostClass cost;
  BitFlow bit_flow;
  int flops;
  std::array<DecodeFunction*, 3> decoders;  ///< The last two are null if the first takes all types.
};

/// The whole table, in the order of the enumeration.
std::span<const OpcodeTraits> instruction_table();
inline const OpcodeTraits& traits_of(Opcode opcode) {
  return instruction_table()[static_cast<size_t>(opcode)];
}
/// Returns Opcode::unknown for a name that the table lacks.
Opcode find_opcode(std::string_view name);

constexpr bool is_any_of(Opcode opcode, std::initializer_list<Opcode> opcodes) {
  return std::ranges::find(opcodes, opcode) != opcodes.end();
}

}  // namespace warpscope::sim
