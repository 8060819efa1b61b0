#include "model/data_dependence.h"

#include <algorithm>

#include "model/time/register_analysis.h"

namespace warpscope {

bool time_can_depend_on_data(const sim::Program& program) {
  using sim::Role;
  // This analysis does not follow values through calls or textures, so it assumes the worst.
  if (program.routines.size() > 1 || program.uses_textures) return true;
  const model::RegisterAnalysis flow(program);
  std::vector<bool> carries_data(program.ops.size());
  std::vector<uint32_t> unvisited;
  const auto mark = [&](uint32_t pc) {
    if (carries_data[pc]) return;
    carries_data[pc] = true;
    unvisited.push_back(pc);
  };
  for (const sim::Op& op : program.ops) {
    if (op.role == Role::atomic ||
        (op.role == Role::load && (op.space != ptx::Space::param || op.in_frame)))
      mark(op.pc);
  }
  while (!unvisited.empty()) {
    const uint32_t writer = unvisited.back();
    unvisited.pop_back();
    for (const uint32_t result : flow.results(writer)) {
      for (const uint32_t reader : flow[result].readers) {
        const sim::Op& op = program.ops[reader];
        const auto is_result = [&](const ptx::Operand& operand) {
          return flow.register_of(reader, operand) == &flow[result];
        };
        const bool decides_address =
            std::ranges::any_of(op.instruction->operands, [&](const ptx::Operand& operand) {
              return operand.kind == ptx::Operand::Kind::address && is_result(operand);
            });
        if (decides_address || op.flow == sim::Flow::branch_table ||
            (op.instruction->guard && is_result(*op.instruction->guard)))
          return true;
        mark(reader);
      }
    }
  }
  return false;
}

}  // namespace warpscope
