#pragma once

#include <map>
#include <vector>

#include <set>
#include "sim/program.h"

namespace warpscope::sim {

/// The addresses of all variables that a kernel can reach.
struct Symbols {
  std::map<uint32_t, uint64_t> variable_addresses;  ///< Each within its own state space.
  std::map<uint32_t, uint64_t> variable_tags;       ///< See array_tag.
  /// The tags of local arrays, by function and offset from its stack pointer.
  std::map<std::pair<const ptx::Function*, uint64_t>, uint64_t> local_tags;
};

/// The index of kernel `symbol` among the module's functions. Fails if there is no such kernel.
uint32_t kernel_called(const ptx::Module& module, const std::string& symbol);

/// What a function or a variable needs, itself included.
struct Reach {
  std::vector<uint32_t> functions;
  std::set<uint32_t> variables;
};
Reach reach_of(const ptx::Module& module, const ptx::Operand& root);

/// The first bytes of a global or constant variable; zeros follow.
std::vector<uint8_t> initial_value(const ptx::Module& module, uint32_t variable,
                                   const Placement& placement);

/// Lays out the routines and the memory of `kernel` in `program`.
Symbols link(Program& program, uint32_t kernel, const Placement& placement);

/// What to add to an address in `space` to make it generic.
uint64_t generic_base(ptx::Space space);

}  // namespace warpscope::sim
