#pragma once

#include <vector>

#include "sim/program.h"

namespace warpscope::model {

/// A static dataflow analysis of a program, which finds what an assembler can know about each
/// register: where it is written and read, whether it is uniform across a warp, and how it is
/// aligned. Registers are numbered consecutively across all routines.
class RegisterAnalysis {
 public:
  struct Register {
    std::vector<uint32_t> writers;  ///< The instructions that write the register.
    std::vector<uint32_t> readers;
    bool is_uniform = true;  ///< Whether all lanes of a warp hold the same value.
    int zero_bits = 32;      ///< How many of the lowest bits are known to be zero.
  };

  explicit RegisterAnalysis(const sim::Program& program);

  size_t register_count() const { return registers_.size(); }
  const Register& operator[](uint32_t number) const { return registers_[number]; }
  const std::vector<uint32_t>& sources(uint32_t pc) const { return sources_[pc]; }
  const std::vector<uint32_t>& results(uint32_t pc) const { return results_[pc]; }
  /// Returns the register that an operand of instruction `pc` names, or the base register if the
  /// operand is an address. Returns null if there is no such register.
  const Register* register_of(uint32_t pc, const ptx::Operand& operand) const;
  bool has_uniform_sources(uint32_t pc) const;
  /// Returns how many of the lowest bits of an operand are known to be zero. For an address, the
  /// result is about its base.
  int zero_bits(uint32_t pc, const ptx::Operand& operand) const;

 private:
  void read_operands(const sim::Op& op);
  /// Weakens the facts about an instruction's results to what its sources support. Returns whether
  /// any fact changed.
  bool narrow(const sim::Op& op);
  int result_zero_bits(const sim::Op& op) const;

  const sim::Program& program_;
  /// For each instruction, the number of its routine's first register.
  std::vector<uint32_t> first_register_;
  std::vector<Register> registers_;
  std::vector<std::vector<uint32_t>> sources_;
  std::vector<std::vector<uint32_t>> results_;
};

}  // namespace warpscope::model
