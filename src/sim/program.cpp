#include "sim/program.h"

#include <algorithm>

#include "base/error.h"
#include "platform/system.h"
#include "sim/context.h"
#include "sim/decoder.h"
#include "sim/flow.h"
#include "sim/rows.h"

namespace warpscope::sim {
namespace {

using Table = std::multimap<std::string_view, Meaning>;

Table instruction_table() {
  Table table;
  for (const auto part :
       {integer_instructions, bit_instructions, real_instructions, half_instructions,
        compare_instructions, convert_instructions, move_instructions, memory_instructions,
        async_copy_instructions, matrix_instructions, packed_instructions, atomic_instructions,
        barrier_object_instructions, texture_instructions, collective_instructions,
        control_instructions}) {
    for (const Meaning& meaning : part()) table.emplace(meaning.opcode, meaning);
  }
  return table;
}

const Meaning& meaning_of(const Table& table, const ptx::Instruction& instruction) {
  const std::vector<ptx::Type> types = instruction.types();
  Family family = Family::integer;
  if (!types.empty() && is_float(types.front())) {
    family = is_half(types.front()) ? Family::half : Family::real;
  }
  const bool is_pair = instruction.has("s16x2") || instruction.has("u16x2");
  const std::string key = instruction.opcode + (is_pair ? ".16x2" : "");
  for (auto [row, end] = table.equal_range(key); row != end; ++row) {
    if (row->second.family == family || row->second.family == Family::any) return row->second;
  }
  throw Unsupported();
}

/// Names an instruction, and what a CUDA programmer knows it as.
Message feature_of(const ptx::Instruction& instruction) {
  constexpr auto families = std::to_array<std::pair<std::string_view, Phrase>>({
      {"mbarrier", phrase("cuda::barrier")},
      {"cp.async.mbarrier", phrase("cuda::barrier")},
      {"cp.async.bulk", phrase("bulk copies")},
      {"wgmma", phrase("warpgroup products")},
      {"barrier.cluster", phrase("clusters")},
      {"mapa", phrase("clusters")},
      {"alloca", phrase("alloca")},
  });
  const std::string name = instruction.name();
  for (const auto& [prefix, family] : families) {
    if (name.starts_with(prefix)) return tr("the PTX instruction '{}' ({})", name, family);
  }
  return tr("the PTX instruction '{}'", name);
}

[[noreturn]] void refuse(int line, const Message& feature, bool is_in_program) {
  if (is_in_program)
    fail("Line {}: the emulator does not support {}. docs/emulator.md lists what it does.", line,
         feature);
  fail(
      "Line {}: the emulator does not support {}. docs/emulator.md lists what it does; on a GPU, "
      "use --backend cuda.",
      line, feature);
}

/// CUDA's headers hold much that a kernel never reaches, and the optimiser copies it into the
/// kernel's own lines. So code is refused only when it runs.
Op refusal(Program& program, const ptx::Instruction& instruction, const Op& attempt,
           const Unsupported& problem) {
  Message feature = problem.what_it_is.empty() ? feature_of(instruction) : problem.what_it_is;
  program.unsupported.push_back(std::move(feature));
  return {.run =
              [](Context& context, const Op& op, LaneMask) {
                refuse(context.line_of(op), context.launch.program->unsupported[op.target],
                       context.launch.grid_barrier.has_value());
              },
          .guard = attempt.guard,
          .guard_flip = attempt.guard_flip,
          .target = static_cast<uint32_t>(program.unsupported.size() - 1),
          .line = instruction.line,
          .instruction = &instruction};
}

void decode_routine(DecodingState& state, const Table& table, Routine& routine) {
  Program& program = state.program;
  const ptx::Function& function = *routine.function;
  // Until assign_rows, a register's slot is its index in the function.
  for (const ptx::Register& reg : function.registers) {
    const auto index = static_cast<uint32_t>(routine.register_places.size());
    routine.register_places.push_back(
        reg.type == ptx::Type::pred ? Ref{routine.predicates++, Bank::predicates}
                                    : Ref{index, Bank::registers, false, bytes_of(reg.type) == 8});
  }
  routine.first_op = program.ops.size();
  for (const ptx::Instruction& instruction : function.body) {
    try {
      Decoder decoder(state, routine, instruction, program.ops.emplace_back());
      meaning_of(table, instruction).decode(decoder);
      decoder.check_all_modifiers_known();
    } catch (const Unsupported& problem) {
      program.ops.back() = refusal(program, instruction, program.ops.back(), problem);
    }
  }
  program.ops.push_back({.flow = Flow::leave});  // so that nothing can run off the end
  routine.op_count = program.ops.size() - routine.first_op;
  for (uint32_t pc = routine.first_op; pc < program.ops.size(); ++pc) program.ops[pc].pc = pc;
  rank_instructions(program, routine);
  assign_rows(program, routine);
}

}  // namespace

uint64_t Program::parameter_bytes() const {
  return parameters.empty() ? 0 : parameters.back().offset + parameters.back().bytes;
}

Vectors best_vectors() { return has_wide_vectors() ? Vectors::wide : Vectors::portable; }

std::shared_ptr<const Program> load_program(const std::shared_ptr<const ptx::Module>& module,
                                            const std::shared_ptr<const ptx::DebugInfo>& debug,
                                            const std::string& symbol, const Placement& placement,
                                            Vectors vectors) {
  auto program = std::make_shared<Program>();
  program->module = module;
  program->debug = debug;
  program->constants.resize(2);  // what an unset Ref reads: zero
  DecodingState state{
      *program, link(*program, kernel_called(*module, symbol), placement), vectors, {{0, 0}}};
  const Table table = instruction_table();
  for (Routine& routine : program->routines) decode_routine(state, table, routine);
  return program;
}

}  // namespace warpscope::sim
