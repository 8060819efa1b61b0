#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/message.h"
#include "ptx/debug_info.h"
#include "sim/op.h"

namespace warpscope::sim {

/// Bytes of a memory space that belong to one PTX variable.
struct Extent {
  std::string symbol;
  uint64_t offset = 0;
  uint64_t bytes = 0;
};

/// A decoded function.
struct Routine {
  const ptx::Function* function = nullptr;
  uint32_t first_op = 0;
  uint32_t op_count = 0;
  uint32_t rows = 0;
  uint32_t predicates = first_free_predicate;
  uint32_t local_bytes = 0;
  std::map<uint32_t, Extent> locals;  ///< By variable index, including parameters and results.
  std::vector<Ref> register_places;
  /// The pc of the first Op of each PTX instruction, and then that of the final return.
  std::vector<uint32_t> instruction_pcs;
};

/// Where the caller's frame keeps the arguments and the results of one call.
struct CallSite {
  std::vector<Extent> arguments;
  std::vector<Extent> results;
};

/// An array that a -G build's pointers stay tied to; see array_tag.
struct TaggedArray {
  /// A local array's offset counts within its frame. A dynamic shared array has 0 bytes here.
  Extent extent;
  std::string name;
  ptx::Space space = ptx::Space::shared;
  uint32_t routine = 0;  ///< For a local array, the routine whose frame holds it.
  ptx::SourceType type;  ///< Set if the debug information has the type.
};

/// A warp's share of a matrix, spread over the registers of its lanes.
struct Fragment {
  ptx::Type type = ptx::Type::f32;
  std::vector<Ref> registers;
  /// For each element of the matrix, row by row: which register, lane and part of it holds it.
  std::vector<uint16_t> places;
};

/// D = A·B + C on tensor cores. It has more operands than an Op has room for.
struct MmaOperands {
  int m = 0;
  int n = 0;
  int k = 0;
  Fragment a, b, c, d;
};

/// Where a module's variables lie on a device. Each gets its place when it is first needed.
struct Placement {
  std::map<uint32_t, uint64_t> addresses;  ///< By variable index, each within its own state space.
  uint64_t constant_bytes = 0;

  auto operator<=>(const Placement&) const = default;
};

/// A kernel and all that it calls, ready to run. Routine 0 is the kernel.
struct Program {
  std::shared_ptr<const ptx::Module> module;
  std::shared_ptr<const ptx::DebugInfo> debug;  ///< Covers the whole module.

  std::vector<Op> ops;
  std::vector<Routine> routines;
  std::vector<Row> constants;
  /// The names of the special registers, in the order of their rows.
  std::vector<std::string> specials;
  std::vector<uint32_t> block_specials;  ///< The indices of those that differ between blocks.
  std::vector<CallSite> calls;
  std::vector<std::vector<uint32_t>> branch_tables;
  std::vector<MmaOperands> products;
  std::vector<Message> unsupported;  ///< The features that the code uses and the emulator lacks.

  std::vector<Extent> parameters;
  std::vector<Extent> shared_arrays;  ///< A dynamic array has 0 bytes here.
  uint64_t static_shared_bytes = 0;
  std::map<uint64_t, uint32_t> routines_by_address;
  std::vector<TaggedArray> arrays;

  /// Blocks may see each other's writes, so their order matters.
  bool blocks_communicate = false;
  bool uses_textures = false;  ///< Surfaces count too.
  bool uses_heap = false;

  const ptx::Function& kernel() const { return *routines.front().function; }
  uint64_t parameter_bytes() const;
  /// Returns 0 for an address that none of the kernel's functions has.
  uint32_t routine_at(uint64_t address) const {
    const auto found = routines_by_address.find(address);
    return found == routines_by_address.end() ? 0 : found->second;
  }
};

/// Which vector instructions of the host's CPU the handlers use.
enum class Vectors : uint8_t { portable, wide };

/// The fastest kind that this CPU has.
Vectors best_vectors();

/// Decodes kernel `symbol`, all of whose variables `placement` has. An instruction that the
/// emulator lacks fails when it runs.
std::shared_ptr<const Program> load_program(const std::shared_ptr<const ptx::Module>& module,
                                            const std::shared_ptr<const ptx::DebugInfo>& debug,
                                            const std::string& symbol, const Placement& placement,
                                            Vectors vectors = best_vectors());

}  // namespace warpscope::sim
