#include "sim/check/non_finite_values.h"

#include <utility>

#include "sim/ops/lanewise.h"

namespace warpscope::sim {
namespace {

LaneMask lanes_with_all_of(const Row& row, uint32_t bits) {
  return lanes_where([&](int lane) { return (row.word[lane] & bits) == bits; });
}

/// An infinity or a NaN has all bits of its exponent set.
LaneMask non_finite_lanes(const Row* rows, ptx::Type type) {
  using enum ptx::Type;
  if (type == f64) return lanes_with_all_of(rows[1], 0x7ff00000);
  if (!is_half(type)) return is_float(type) ? lanes_with_all_of(rows[0], 0x7f800000) : 0;
  const uint32_t exponent = type == f16 || type == f16x2 ? 0x7c00 : 0x7f80;
  return lanes_with_all_of(rows[0], exponent) |
         (type == f16x2 || type == bf16x2 ? lanes_with_all_of(rows[0], exponent << 16) : 0);
}

}  // namespace

NonFiniteValues::NonFiniteValues(const Program& program, std::set<int> math_lines,
                                 UndefinedValues& follower)
    : math_lines_(std::move(math_lines)), follower_(follower), kinds_(program.ops.size()) {
  for (const Op& op : program.ops) {
    if (op.instruction == nullptr || op.flow != Flow::next || op.role == Role::system_call ||
        op.role >= Role::multiply_matrices || op.destination_count == 0)
      continue;
    const ptx::Instruction& instruction = *op.instruction;
    const std::vector<ptx::Type> types = instruction.types();
    // The type of a texture fetch says nothing about its coordinates.
    if (types.empty() || instruction.operands.size() < 2 ||
        instruction.operands[1].kind == ptx::Operand::Kind::address)
      continue;
    OpKind& kind = kinds_[op.pc];
    kind.only_copies =
        (op.role == Role::move && op.opcode != Opcode::cvt) || op.role == Role::select;
    kind.gives_real = is_float(types.front()) && op.destination[0].bank == Bank::registers;
    kind.operands = std::min<size_t>(op.source_count, instruction.operands.size() - 1);
    kind.operand_type = types.back();
    kind.result_type = types.front();
    kind.is_relevant = kind.gives_real && !kind.only_copies;
    if (!math_lines_.empty() && (op.line == 0 || math_lines_.contains(op.line)))
      kind.is_relevant = kind.is_relevant || is_float(types.back());
  }
}

void NonFiniteValues::examine_operands(const Context& context, const Op& op, LaneMask taken) {
  const OpKind& kind = kinds_[op.pc];
  WarpState& warp = warps_[context.warp_index];
  const int line = context.line_of(op);
  if (std::exchange(warp.line, line) != line) warp.meant = 0;
  const bool is_math = math_lines_.contains(line);
  if (kind.only_copies && !is_math) return;
  LaneMask meant = 0;
  LaneMask followed = 0;
  for (const Ref operand : std::span(op.source).first(kind.operands)) {
    if (operand.bank == Bank::predicates || (operand.bank == Bank::constants && is_math)) continue;
    const LaneMask known = follower_.followed_lanes(context, operand);
    followed |= known;
    meant |= non_finite_lanes(context.rows(operand), kind.operand_type) & ~known;
  }
  if (is_math) warp.meant |= meant & taken;
  if (!kind.gives_real || line == 0) return;
  warp.latest = &op;
  warp.result_row = context.warp.frames[context.path.frame].first_row + op.destination[0].slot;
  warp.followed = taken & followed;
  warp.finite = taken & ~(meant | followed | warp.meant);
}

void NonFiniteValues::examine_result(const Context& context) {
  WarpState& warp = warps_[context.warp_index];
  const ptx::Type type = kinds_[std::exchange(warp.latest, nullptr)->pc].result_type;
  const bool is_wide = type == ptx::Type::f64;
  const LaneMask lanes = non_finite_lanes(&context.warp.registers[warp.result_row], type);
  if (const LaneMask made = lanes & warp.finite; made != 0)
    follower_.follow_not_finite(context.warp_index, warp.result_row, is_wide, made, warp.line);
  if (const LaneMask ended = warp.followed & (~lanes | warp.meant); ended != 0)
    follower_.forget_not_finite(context.warp_index, warp.result_row, is_wide, ended);
}

}  // namespace warpscope::sim
