#include "model/time/register_analysis.h"

#include <algorithm>
#include <bit>

namespace warpscope::model {
namespace {

using Kind = ptx::Operand::Kind;

void collect(const ptx::Operand& operand, uint32_t first, std::vector<uint32_t>& registers) {
  if (operand.kind == Kind::reg) registers.push_back(first + operand.index);
  for (const ptx::Operand& part : operand.parts) collect(part, first, registers);
}

bool differs_by_lane(const ptx::Operand& operand) {
  return operand.kind == Kind::special &&
         (operand.name.starts_with("%tid") || operand.name.starts_with("%lane"));
}

}  // namespace

RegisterAnalysis::RegisterAnalysis(const sim::Program& program)
    : program_(program),
      first_register_(program.ops.size()),
      sources_(program.ops.size()),
      results_(program.ops.size()) {
  for (const sim::Routine& routine : program.routines) {
    std::fill_n(first_register_.begin() + routine.first_op, routine.op_count, registers_.size());
    registers_.resize(registers_.size() + routine.register_places.size());
  }
  for (const sim::Op& op : program.ops) read_operands(op);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (const sim::Op& op : program.ops) has_changed = narrow(op) || has_changed;
  }
}

void RegisterAnalysis::read_operands(const sim::Op& op) {
  if (op.instruction == nullptr) return;
  const uint32_t first = first_register_[op.pc];
  const std::vector<ptx::Operand>& operands = op.instruction->operands;
  std::vector<uint32_t>& results = results_[op.pc];
  // A copy passes its data from its load to its store in registers that no operand names.
  const bool is_copy = op.ordering == sim::Ordering::asynchronous;
  if (is_copy)
    (op.role == sim::Role::load ? results : sources_[op.pc]).push_back(first + op.target);
  const bool names_result = op.destination_count > 0 && !is_copy;
  for (size_t i = 0; i < operands.size(); ++i)
    collect(operands[i], first, i == 0 && names_result ? results : sources_[op.pc]);
  if (op.instruction->guard) collect(*op.instruction->guard, first, sources_[op.pc]);
  for (const uint32_t source : sources_[op.pc]) registers_[source].readers.push_back(op.pc);
  for (const uint32_t result : results) registers_[result].writers.push_back(op.pc);
}

bool RegisterAnalysis::narrow(const sim::Op& op) {
  if (results_[op.pc].empty()) return false;
  const bool is_loaded =
      op.role == sim::Role::atomic || (op.role == sim::Role::load && op.space != ptx::Space::param);
  const bool is_uniform = !is_loaded && has_uniform_sources(op.pc);
  const int zeros = result_zero_bits(op);
  bool has_changed = false;
  for (const uint32_t result : results_[op.pc]) {
    Register& known = registers_[result];
    has_changed = has_changed || (known.is_uniform && !is_uniform) || zeros < known.zero_bits;
    known.is_uniform = known.is_uniform && is_uniform;
    known.zero_bits = std::min(known.zero_bits, zeros);
  }
  return has_changed;
}

bool RegisterAnalysis::has_uniform_sources(uint32_t pc) const {
  return std::ranges::all_of(sources_[pc],
                             [&](uint32_t one) { return registers_[one].is_uniform; }) &&
         std::ranges::none_of(program_.ops[pc].instruction->operands, differs_by_lane);
}

const RegisterAnalysis::Register* RegisterAnalysis::register_of(uint32_t pc,
                                                                const ptx::Operand& operand) const {
  const ptx::Operand& base = operand.kind == Kind::address ? operand.parts.front() : operand;
  return base.kind == Kind::reg ? &registers_[first_register_[pc] + base.index] : nullptr;
}

int RegisterAnalysis::zero_bits(uint32_t pc, const ptx::Operand& operand) const {
  // The assembler places variables itself, so it can align them to 16 bytes.
  constexpr int of_a_variable = 4;
  if (const Register* const known = register_of(pc, operand)) return known->zero_bits;
  const ptx::Operand& base = operand.kind == Kind::address ? operand.parts.front() : operand;
  const int of_value = std::countr_zero(static_cast<uint32_t>(base.value));
  if (base.kind == Kind::variable) return std::min(of_a_variable, of_value);
  return base.kind == Kind::integer ? of_value : 0;
}

int RegisterAnalysis::result_zero_bits(const sim::Op& op) const {
  using enum sim::Opcode;
  const sim::Opcode opcode = op.opcode;
  const std::vector<ptx::Operand>& operands = op.instruction->operands;
  const auto of = [&](size_t i) { return i < operands.size() ? zero_bits(op.pc, operands[i]) : 0; };
  const bool is_low = !op.instruction->has("hi");
  int zeros = 0;
  if (is_any_of(opcode, {mov, cvt, cvta})) zeros = of(1);
  if (is_any_of(opcode, {add, sub, or_, xor_, selp})) zeros = std::min(of(1), of(2));
  if (opcode == and_) zeros = std::max(of(1), of(2));
  if (opcode == mul && is_low) zeros = of(1) + of(2);
  if (opcode == mad && is_low) zeros = std::min(of(1) + of(2), of(3));
  if (opcode == shl && operands.size() == 3)
    zeros =
        of(1) + (operands[2].kind == Kind::integer ? static_cast<int>(operands[2].value % 64) : 0);
  return std::min(zeros, 32);
}

}  // namespace warpscope::model
