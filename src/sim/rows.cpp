#include "sim/rows.h"

#include <span>

namespace warpscope::sim {
namespace {

struct Lifetime {
  bool seen = false;
  bool is_temporary = false;
  bool placed = false;
  uint32_t block = 0;
  uint32_t last_use = 0;
};

/// Calls `visit(ref, is_written)` for the registers of `op`, those that it reads first.
template <class Visit>
void for_each_register(Program& program, Op& op, Visit visit) {
  MmaOperands* const product =
      op.role == Role::multiply_matrices ? &program.products[op.target] : nullptr;
  if (product != nullptr) {
    for (Fragment* const fragment : {&product->a, &product->b, &product->c, &product->d}) {
      for (Ref& ref : fragment->registers) {
        if (ref.bank == Bank::registers) visit(ref, fragment == &product->d);
      }
    }
    // The Op repeats the first result, for the code that follows values through a kernel.
    op.destination[0] = product->d.registers.front();
    return;
  }
  for (Ref& ref : std::span(op.source).first(op.source_count)) {
    if (ref.bank == Bank::registers) visit(ref, false);
  }
  for (Ref& ref : std::span(op.destination).first(op.destination_count)) {
    if (ref.bank == Bank::registers) visit(ref, true);
  }
}

std::vector<Lifetime> find_lifetimes(Program& program, const Routine& routine, std::span<Op> ops) {
  std::vector<Lifetime> lifetimes(routine.register_places.size());
  uint32_t block = 0;
  for (uint32_t position = 0; position < ops.size(); ++position) {
    Op& op = ops[position];
    if (op.starts_basic_block) block = position;
    for_each_register(program, op, [&](const Ref& ref, bool is_written) {
      Lifetime& life = lifetimes[ref.slot];
      if (!life.seen) {
        life = {
            .seen = true, .is_temporary = is_written && op.guard == true_predicate, .block = block};
      }
      life.is_temporary = life.is_temporary && life.block == block;
      life.last_use = position;
    });
  }
  // A variable of the source stays readable after its last use.
  const auto named = program.debug->variables.find(routine.function->name);
  if (named == program.debug->variables.end()) return lifetimes;
  for (const ptx::SourceVariable& variable : named->second) {
    for (const auto& place : variable.registers) lifetimes[place.reg].is_temporary = false;
  }
  return lifetimes;
}

}  // namespace

void assign_rows(Program& program, Routine& routine) {
  const std::span<Op> ops = std::span(program.ops).subspan(routine.first_op, routine.op_count);
  std::vector<Lifetime> lifetimes = find_lifetimes(program, routine, ops);
  std::array<std::vector<uint32_t>, 2> spare;  // Single rows, and pairs of rows.
  for (Ref& place : routine.register_places) {
    // A register that is never used reads as 0.
    if (place.bank == Bank::registers) place = {.wide = place.wide};
  }
  for (uint32_t position = 0; position < ops.size(); ++position) {
    std::vector<Ref> ended;
    for_each_register(program, ops[position], [&](Ref& ref, bool /*is_written*/) {
      Lifetime& life = lifetimes[ref.slot];
      Ref& place = routine.register_places[ref.slot];
      if (!life.placed) {
        life.placed = true;
        place.bank = Bank::registers;
        std::vector<uint32_t>& pool = spare[place.wide ? 1 : 0];
        if (life.is_temporary && !pool.empty()) {
          place.slot = pool.back();
          pool.pop_back();
        } else {
          place.slot = routine.rows;
          routine.rows += place.wide ? 2 : 1;
        }
      }
      if (life.is_temporary && life.last_use == position) {
        life.is_temporary = false;  // An instruction may name the register twice.
        ended.push_back(place);
      }
      ref.slot = place.slot;
    });
    for (const Ref& place : ended) spare[place.wide ? 1 : 0].push_back(place.slot);
  }
}

}  // namespace warpscope::sim
