#pragma once

#include <functional>
#include <set>
#include <vector>

#include "sim/program.h"

namespace warpscope::sim {

/// The instructions that can follow `pc` within its routine.
std::vector<uint32_t> successors(const Program& program, uint32_t pc);

/// The instructions that can follow `pc`, at any distance. The search ends at those that fail
/// `passes`, which are still among the result.
std::set<uint32_t> reachable(const Program& program, uint32_t pc,
                             const std::function<bool(const Op&)>& passes = {});

/// The lines of the loops around `pc`. The lines that decide whether to go on come first.
std::vector<int> lines_of_loops(const Program& program, uint32_t pc);

/// Sets Op::starts_basic_block, Op::rank and Op::loop_end for a routine's instructions.
///
/// Ranks order the code so that both sides of a branch come before their join, and a whole loop
/// comes before what follows it. Running the lowest rank first then reconverges the lanes at the
/// earliest place, however the compiler laid the code out.
void rank_instructions(Program& program, const Routine& routine);

}  // namespace warpscope::sim
