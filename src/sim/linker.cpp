#include "sim/linker.h"

#include <set>

#include "base/dim3.h"
#include "base/error.h"
#include "base/text.h"
#include "sim/address.h"

namespace warpscope::sim {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Space;

constexpr uint64_t most_constant_bytes = 1 << 20;
constexpr size_t most_globals = 20'000;  // each takes a region

Extent append(uint64_t& end, const ptx::Variable& variable) {
  const uint64_t offset = round_up(end, variable.alignment);
  end = offset + variable.bytes;
  return {variable.name, offset, variable.bytes};
}

class Linker {
 public:
  explicit Linker(Program& program) : program_(program), module_(*program.module) {}

  Symbols link(uint32_t kernel) && {
    pending_.push_back({.kind = Kind::function, .index = kernel});
    while (!pending_.empty()) {
      const ptx::Operand symbol = std::move(pending_.back());
      pending_.pop_back();
      reach(symbol);
    }
    place_parameters();
    place_variables();
    for (Routine& routine : program_.routines) place_locals(routine);
    // The optimiser may reach one array from another's address, so only -G code gets tags.
    if (module_.is_debug) tag_arrays();
    fill_initial_values();
    return std::move(symbols_);
  }

 private:
  void note(const ptx::Operand& operand) {
    if (operand.kind == Kind::function || operand.kind == Kind::variable)
      pending_.push_back(operand);
    for (const ptx::Operand& part : operand.parts) note(part);
  }

  void reach(const ptx::Operand& symbol) {
    if (symbol.kind == Kind::variable) {
      if (!variables_.insert(symbol.index).second) return;
      for (const auto& pointer : module_.variables[symbol.index].pointers) note(pointer.target);
    } else if (symbols_.routine_of_function.try_emplace(symbol.index, program_.routines.size())
                   .second) {
      const ptx::Function& function = module_.functions[symbol.index];
      program_.routines.push_back({.function = &function});
      for (const ptx::Instruction& instruction : function.body) {
        for (const ptx::Operand& operand : instruction.operands) note(operand);
      }
    }
  }

  void place_parameters() {
    uint64_t end = 0;
    for (const uint32_t index : program_.kernel().parameters) {
      program_.parameters.push_back(append(end, module_.variables[index]));
      symbols_.variable_addresses[index] = program_.parameters.back().offset;
    }
  }

  void place_variables() {
    uint64_t constant_end = 0;
    std::vector<uint32_t> dynamic;
    for (const uint32_t index : variables_) {
      const ptx::Variable& variable = module_.variables[index];
      if (variable.space == Space::shared && variable.is_extern) {
        dynamic.push_back(index);
      } else if (variable.space == Space::shared) {
        program_.shared_arrays.push_back(append(program_.static_shared_bytes, variable));
        symbols_.variable_addresses[index] = program_.shared_arrays.back().offset;
      } else if (variable.space == Space::constant) {
        symbols_.variable_addresses[index] = append(constant_end, variable).offset;
      } else if (variable.space == Space::global) {
        symbols_.variable_addresses[index] =
            region_address(first_buffer_region + program_.globals.size());
        program_.globals.push_back({variable.name, variable.bytes, {}});
      }
    }
    if (constant_end > most_constant_bytes) {
      fail("The kernel has {} of constant memory, and a GPU has 64 KiB. Use global memory.",
           bytes_text(constant_end));
    }
    if (program_.globals.size() > most_globals) {
      fail("The kernel uses more than {} __device__ variables and strings. Use fewer.",
           most_globals);
    }
    program_.constant_memory.resize(constant_end);
    if (dynamic.empty()) return;
    program_.static_shared_bytes = round_up(program_.static_shared_bytes, 16);
    program_.shared_arrays.push_back(
        {module_.variables[dynamic.front()].name, program_.static_shared_bytes, 0});
    for (const uint32_t index : dynamic) {
      symbols_.variable_addresses[index] = program_.static_shared_bytes;
    }
  }

  /// Parameters of calls live in the frame's local memory, beside its arrays.
  void place_locals(Routine& routine) const {
    const ptx::Function& function = *routine.function;
    uint64_t end = 0;
    for (const auto* list : {&function.variables, &function.results, &function.parameters}) {
      for (const uint32_t index : *list) {
        const ptx::Variable& variable = module_.variables[index];
        const bool in_frame = variable.space == Space::local || variable.space == Space::param;
        if (in_frame && !symbols_.variable_addresses.contains(index)) {
          routine.locals[index] = append(end, variable);
        }
      }
    }
    routine.local_bytes = std::min<uint64_t>(round_up(end, 16), 1 << 30);
  }

  uint64_t add_array(TaggedArray array) {
    program_.arrays.push_back(std::move(array));
    return array_tag(program_.arrays.size());
  }

  void tag_arrays() {
    for (const uint32_t index : variables_) {
      const ptx::Variable& variable = module_.variables[index];
      if (variable.space != Space::shared && variable.space != Space::constant) continue;
      const auto type = program_.debug.symbol_types.find(variable.name);
      symbols_.variable_tags[index] = add_array(
          {.extent = Extent{variable.name, symbols_.variable_addresses[index], variable.bytes},
           .name = ptx::source_name(variable.name),
           .space = variable.space,
           .type = type == program_.debug.symbol_types.end() ? ptx::SourceType{} : type->second});
    }
    for (uint32_t routine = 0; routine < program_.routines.size(); ++routine) tag_locals(routine);
  }

  /// PTX has one block for all of a function's arrays; only DWARF knows where each lies.
  void tag_locals(uint32_t index) {
    const Routine& routine = program_.routines[index];
    const auto named = program_.debug.variables.find(routine.function->name);
    if (named == program_.debug.variables.end()) return;
    for (const ptx::SourceVariable& variable : named->second) {
      const ptx::SourceType& type = variable.type;
      uint64_t bytes = type.is_pointer || type.extents.empty() ? 0 : type.bytes;
      for (const uint64_t side : type.extents) bytes *= side;
      for (const auto& [number, block] : routine.locals) {
        if (bytes == 0 || block.symbol != variable.symbol) continue;
        symbols_.local_tags[{routine.function, variable.offset}] =
            add_array({{block.symbol, block.offset + variable.offset, bytes},
                       variable.name,
                       Space::local,
                       index,
                       type});
      }
    }
  }

  uint64_t value_of(const ptx::Variable::Pointer& pointer) {
    const ptx::Operand& target = pointer.target;
    if (target.kind == Kind::function) {
      return region_address(function_region) + symbols_.routine_of_function[target.index];
    }
    return symbols_.variable_addresses[target.index] + target.value +
           (pointer.generic ? generic_base(module_.variables[target.index].space) +
                                  symbols_.variable_tags[target.index]
                            : 0);
  }

  void fill_initial_values() {
    for (const uint32_t index : variables_) {
      const ptx::Variable& variable = module_.variables[index];
      std::vector<uint8_t> bytes = variable.initial;
      for (const auto& pointer : variable.pointers) {
        const uint64_t value = value_of(pointer) >> (8 * std::max(pointer.only_byte, 0));
        for (int byte = 0; byte < bytes_of(variable.type); ++byte) {
          bytes[pointer.at + byte] = static_cast<uint8_t>(value >> (8 * byte));
        }
      }
      if (variable.space == Space::constant) {
        std::ranges::copy(bytes,
                          program_.constant_memory.begin() + symbols_.variable_addresses[index]);
      } else if (variable.space == Space::global) {
        const uint32_t region = region_of(symbols_.variable_addresses[index]);
        program_.globals[region - first_buffer_region].initial = std::move(bytes);
      }
    }
  }

  Program& program_;
  const ptx::Module& module_;
  Symbols symbols_;
  std::set<uint32_t> variables_;
  std::vector<ptx::Operand> pending_;
};

}  // namespace

Symbols link(Program& program, uint32_t kernel) { return Linker(program).link(kernel); }

uint64_t generic_base(Space space) {
  switch (space) {
    case Space::shared:
      return region_address(shared_region);
    case Space::local:
      return region_address(local_region);
    case Space::constant:
      return region_address(constant_region);
    case Space::param:
      return region_address(param_region);
    default:
      return 0;
  }
}

}  // namespace warpscope::sim
