#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "base/message.h"
#include "sim/linker.h"

namespace warpscope::sim {

/// Thrown by an instruction's decoder; load_program adds the name and the line.
struct Unsupported : std::exception {
  explicit Unsupported(Message missing = {}) : feature(std::move(missing)) {}
  Message feature;  ///< The missing feature; empty if it is the instruction itself.
};

/// What is shared while all of a program's instructions are decoded.
struct DecodingState {
  Program& program;
  Symbols symbols;
  Vectors vectors;
  std::map<uint64_t, uint32_t> constant_rows;
};

/// Turns one PTX instruction into an Op. A modifier that nobody asks for makes the instruction
/// unsupported, so none is ever ignored by accident.
class Decoder {
 public:
  /// `op` must already have its instruction, opcode and piece.
  Decoder(DecodingState& state, Routine& routine, Op& op);

  Op& op() { return op_; }
  Program& program() { return state_.program; }
  const Routine& routine() const { return routine_; }
  Opcode opcode() const { return op_.opcode; }
  const ptx::Instruction& instruction() const { return instruction_; }
  bool wide_vectors() const { return state_.vectors == Vectors::wide; }

  /// Makes the instruction `count` Ops, one for each memory request, so that counters and traces
  /// can treat a request as an instruction. The decoder is called once for each Op::piece.
  void split_into(uint32_t count) { piece_count_ = count; }
  uint32_t piece_count() const { return piece_count_; }
  /// The first of `count` 32-bit registers that all pieces of the instruction share and that the
  /// PTX does not have. The result is an index into Routine::register_places.
  uint32_t staging_registers(uint32_t count);

  bool has(std::string_view modifier);
  /// Returns the position in `modifiers` of the first one that the instruction has.
  std::optional<int> one_of(std::initializer_list<std::string_view> modifiers);
  /// Accepts modifiers that start with one of `prefixes`: hints that cannot change a result.
  void ignore(std::initializer_list<std::string_view> prefixes);
  ptx::Type type(size_t index = 0) const;
  ptx::Space space() const { return instruction_.space(); }
  void check_all_modifiers_known() const;

  size_t operand_count() const { return instruction_.operands.size(); }
  const ptx::Operand& operand(size_t index) const;
  /// The parts of a `{list}` or `a|b`, or the operand itself.
  std::span<const ptx::Operand> elements(size_t index) const;

  void add_destination(const ptx::Operand& operand, ptx::Type type);
  void add_destination(Ref ref);
  void add_source(const ptx::Operand& operand, ptx::Type type);
  void add_source(Ref ref);
  void add_constant(uint64_t bits) { add_source(constant(bits)); }
  /// Makes `[base + offset]` source 0, and sets the space.
  void add_address(const ptx::Operand& address) { add_address(address, space()); }
  void add_address(const ptx::Operand& address, ptx::Space space);
  /// Resolves a register or a number, for an instruction that keeps its operands outside the Op.
  Ref reference(const ptx::Operand& operand, ptx::Type type);
  /// Makes operand 0 the result and the following operands the sources. `constants` come after
  /// them.
  void bind(ptx::Type result, std::span<const ptx::Type> sources,
            std::initializer_list<uint64_t> constants);

  /// The place in the frame of a local variable or a parameter of a call.
  const Extent* frame_variable(const ptx::Operand& operand) const;
  /// The tag for `base + offset` if a local array starts there, and otherwise 0.
  uint64_t local_array_tag(const ptx::Operand& base, const ptx::Operand& offset) const;
  /// nvcc passes a shared array's address through 32 bits just before it makes the address generic.
  /// Returns the tag that was lost there, or 0.
  uint64_t narrowed_array_tag() const;
  /// The index of the PTX instruction at `label`. It becomes a pc once the routine is decoded.
  uint32_t label_target(uint32_t label) const;

 private:
  Ref constant(uint64_t bits);
  Ref special(const std::string& name);
  Ref register_of(const ptx::Operand& operand, ptx::Type type) const;

  DecodingState& state_;
  Routine& routine_;
  const ptx::Instruction& instruction_;
  Op& op_;
  std::vector<ptx::Type> types_;
  std::vector<bool> known_;
  uint32_t piece_count_ = 1;
};

/// The decoder that the instruction table gives for the opcode and the type of `instruction`.
DecodeFunction* decoder_for(Opcode opcode, const ptx::Instruction& instruction);

#define WARPSCOPE_DECLARE_DECODERS(opcode, cost, bit_flow, flops, ...) DecodeFunction __VA_ARGS__;
WARPSCOPE_INSTRUCTIONS(WARPSCOPE_DECLARE_DECODERS)
#undef WARPSCOPE_DECLARE_DECODERS

}  // namespace warpscope::sim
