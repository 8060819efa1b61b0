#pragma once

#include <vector>

#include "arch/profile.h"
#include "model/time/work.h"
#include "sim/program.h"

namespace warpscope::model {

/// An estimate of the machine code that ptxas generates for one PTX instruction: its cost, its
/// latency and its dependencies.
struct MachineOp {
  enum class Control : uint8_t {
    none,
    jump,        ///< A real branch. No instruction is moved across it.
    predicated,  ///< A short branch that becomes predicates, so its body is always issued.
    unrolled,    ///< The end of an unrolled loop, which jumps once in `unrolling` iterations.
  };

  Work work;  ///< The cost, except for the part that depends on addresses.
  float latency = 0;
  std::vector<uint32_t> sources;  ///< The registers that the instruction reads.
  std::vector<uint32_t> results;
  Control control = Control::none;
  Work skipped;               ///< The cost of the body that a predicated branch skips.
  uint32_t merged_bytes = 0;  ///< The width of the vector access that starts with this one.
  bool is_merged_away = false;
  bool has_uniform_address = false;
  bool is_read_only = false;  ///< Whether this loads data that no store of the kernel can change.
  bool is_unknown = false;
  int tested_loop = -1;  ///< The loop whose exit condition this instruction computes, or -1.
};

/// A loop, as the indices of its first instruction and of its backward branch.
struct Loop {
  uint32_t head;
  uint32_t last;
};

constexpr uint32_t unrolling = 4;

/// The estimated machine code of a whole program. It is a table of costs, and cannot be executed.
struct MachineCode {
  std::vector<MachineOp> ops;  ///< One entry for each instruction of the program.
  std::vector<Loop> loops;
  size_t register_count = 0;
};

/// Estimates the machine code for `gpu`. It expands, fuses, merges, predicates and unrolls
/// instructions as ptxas would.
MachineCode assemble(const sim::Program& program, const arch::GpuProfile& gpu);

}  // namespace warpscope::model
