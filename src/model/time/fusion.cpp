#include "model/time/fusion.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace warpscope::model {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Type;

/// The kinds of instruction that matter for deciding whether two instructions can be fused.
enum class FusionKind : uint8_t {
  other,
  sum,
  scaling,
  long_sum,
  long_scaling,
  widening,
  logic,
  comparison,
  joining,
  float_add,
  float_multiply,
  division,
};

FusionKind kind_of(const sim::Op& op) {
  using enum sim::Opcode;
  const ptx::Instruction& instruction = *op.instruction;
  const std::vector<Type> types = instruction.types();
  if (types.empty() || instruction.guard) return FusionKind::other;
  const sim::Opcode opcode = op.opcode;
  const bool adds = opcode == add || opcode == sub;
  const bool is_logic = is_any_of(opcode, {and_, or_, xor_, not_});
  if (opcode == setp) return FusionKind::comparison;
  if (types[0] == Type::pred) return is_logic ? FusionKind::joining : FusionKind::other;
  if (is_float(types[0])) {
    if (instruction.has("rn"))
      return FusionKind::other;  // An explicit rounding mode forbids fusion.
    return adds            ? FusionKind::float_add
           : opcode == mul ? FusionKind::float_multiply
                           : FusionKind::other;
  }
  const bool shifts = opcode == shl && instruction.operands.back().kind == Kind::integer;
  if (opcode == mul && instruction.has("wide")) return FusionKind::long_scaling;
  if (bytes_of(types[0]) == 8) {
    if (opcode == cvt) return FusionKind::widening;
    return adds ? FusionKind::long_sum : shifts ? FusionKind::long_scaling : FusionKind::other;
  }
  if (is_division(op)) return FusionKind::division;
  if (shifts || (opcode == mul && instruction.has("lo"))) return FusionKind::scaling;
  return adds ? FusionKind::sum : is_logic ? FusionKind::logic : FusionKind::other;
}

/// Returns whether an instruction of the first kind can be fused into one of the second kind that
/// uses its result.
bool fits_into(FusionKind first, FusionKind second) {
  return (second == FusionKind::sum &&
          (first == FusionKind::sum || first == FusionKind::scaling)) ||
         (first == FusionKind::logic && second == FusionKind::logic) ||
         (first == FusionKind::comparison && second == FusionKind::joining) ||
         (first == FusionKind::widening && second == FusionKind::long_scaling) ||
         (first == FusionKind::float_multiply && second == FusionKind::float_add);
}

bool is_shared_word(const sim::Op& op) {
  return op.space == ptx::Space::shared && op.element_bytes >= 4 &&
         op.ordering == sim::Ordering::none && !op.instruction->guard &&
         (op.role == sim::Role::load || op.role == sim::Role::store);
}

/// Returns whether an addition is free because shared memory accesses perform it. Such an access
/// can add a variable's address itself, and from compute capability 7.5 any value that is uniform
/// across the warp.
bool is_part_of_address(const sim::Program& program, const RegisterAnalysis& flow,
                        const sim::Op& sum, int capability) {
  const RegisterAnalysis::Register& result = flow[flow.results(sum.pc).front()];
  const auto is_its_address = [&](uint32_t reader) {
    const sim::Op& op = program.ops[reader];
    return is_shared_word(op) &&
           flow.register_of(reader, op.instruction->operands[op.role == sim::Role::load ? 1 : 0]) ==
               &result;
  };
  const auto is_base = [&](uint32_t source) {
    return flow[source].is_uniform &&
           (capability >= 75 || flow.sources(flow[source].writers.front()).empty());
  };
  return std::ranges::all_of(result.readers, is_its_address) &&
         std::ranges::any_of(flow.sources(sum.pc), [&](uint32_t source) {
           return !flow[source].writers.empty() && is_base(source);
         });
}

/// Merges adjacent accesses in `by_offset`. They all use the same base register, whose lowest
/// `zero_bits` bits are known to be zero.
void merge_run(const sim::Program& program, std::map<int64_t, uint32_t>& by_offset, int zero_bits,
               std::vector<MergedAccess>& merged) {
  for (const int64_t bytes : {16, 8}) {
    if (zero_bits < std::countr_zero(static_cast<uint64_t>(bytes))) continue;
    for (auto first = by_offset.begin(); first != by_offset.end();) {
      MergedAccess access{static_cast<uint32_t>(bytes), {}};
      int64_t end = first->first;
      auto next = first;
      for (; next != by_offset.end() && next->first == end && end < first->first + bytes; ++next) {
        const sim::Op& op = program.ops[next->second];
        end += op.element_bytes * op.count;
        access.instructions.push_back(op.pc);
      }
      if (first->first % bytes != 0 || end != first->first + bytes) {
        ++first;
        continue;
      }
      std::ranges::sort(access.instructions);
      merged.push_back(std::move(access));
      first = by_offset.erase(first, next);
    }
  }
}

}  // namespace

void fuse(const sim::Program& program, const RegisterAnalysis& flow, int capability,
          std::vector<Expansion>& expansions) {
  std::vector<FusionKind> kinds(program.ops.size());
  for (const sim::Op& op : program.ops) {
    if (op.instruction != nullptr) kinds[op.pc] = kind_of(op);
  }
  std::vector<bool> has_absorbed(program.ops.size());
  std::set<const RegisterAnalysis::Register*> divisors;
  for (const sim::Op& op : program.ops) {
    if (kinds[op.pc] == FusionKind::other || flow.results(op.pc).size() != 1) continue;
    if (kinds[op.pc] == FusionKind::division) {
      const RegisterAnalysis::Register* const divisor =
          flow.register_of(op.pc, op.instruction->operands[2]);
      if (divisor == nullptr || (divisor->writers.size() == 1 && !divisors.insert(divisor).second))
        expansions[op.pc] = prepared_division;
      continue;
    }
    const RegisterAnalysis::Register& result = flow[flow.results(op.pc).front()];
    if (result.writers.size() != 1 || result.readers.empty()) continue;
    const auto is_long_sum = [&](uint32_t reader) { return kinds[reader] == FusionKind::long_sum; };
    if (kinds[op.pc] == FusionKind::long_scaling &&
        std::ranges::all_of(result.readers, is_long_sum)) {
      expansions[op.pc] = {};
      for (const uint32_t reader : result.readers) expansions[reader] = scaled_address;
      continue;
    }
    if (kinds[op.pc] == FusionKind::sum && !has_absorbed[op.pc] &&
        is_part_of_address(program, flow, op, capability)) {
      expansions[op.pc] = {};
      continue;
    }
    const uint32_t reader = result.readers.front();
    if (result.readers.size() != 1 || !fits_into(kinds[op.pc], kinds[reader]) ||
        has_absorbed[op.pc] || has_absorbed[reader])
      continue;
    // Instructions with three integer operands were introduced with compute capability 5.0.
    if (capability < 50 && kinds[op.pc] == kinds[reader]) continue;
    if (expansions[op.pc].multiply > 0) expansions[reader] = expansions[op.pc];
    expansions[op.pc] = {};
    has_absorbed[reader] = true;
  }
}

std::vector<MergedAccess> merge_accesses(const sim::Program& program,
                                         const RegisterAnalysis& flow) {
  struct Run {
    std::map<int64_t, uint32_t> by_offset;
    int zero_bits = 0;
  };
  std::vector<MergedAccess> merged;
  // The key is the base of the address.
  std::map<std::pair<ptx::Operand::Kind, uint32_t>, Run> runs;
  sim::Role role = sim::Role::load;
  for (const sim::Op& op : program.ops) {
    const bool is_access = op.instruction != nullptr && is_shared_word(op);
    // A load cannot be moved past a store, which might write the same address.
    if (op.starts_basic_block || op.flow != sim::Flow::next || (is_access && op.role != role)) {
      for (auto& [base, run] : runs) merge_run(program, run.by_offset, run.zero_bits, merged);
      runs.clear();
    }
    if (!is_access) continue;
    role = op.role;
    const ptx::Operand& address = op.instruction->operands[role == sim::Role::load ? 1 : 0];
    Run& run = runs[{address.parts.front().kind, address.parts.front().index}];
    run.zero_bits = flow.zero_bits(op.pc, address);
    run.by_offset.emplace(static_cast<int64_t>(address.value), op.pc);
  }
  return merged;
}

}  // namespace warpscope::model
