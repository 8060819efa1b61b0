#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "arch/generation.h"
#include "base/dim3.h"
#include "sim/program.h"
#include "sim/texture.h"

namespace warpscope::sim {

/// Stands for a budget that suits the launch; see DeviceLaunch::budget.
constexpr uint64_t default_instruction_budget = 0;

/// Warps that meet at a barrier in an endless loop all run to the end of their budget, so the time
/// that takes is bounded by sharing one allowance among them.
constexpr uint64_t budget_for_warps(uint32_t warps) {
  return std::min<uint64_t>(16'000'000, 48'000'000 / warps);
}

/// A launch as the emulator needs it: a decoded kernel, its grid and block, and its parameters,
/// whose pointers lead into one Device's memory.
struct DeviceLaunch {
  std::shared_ptr<const Program> program;
  /// The constant memory of the kernel's module.
  std::shared_ptr<const std::vector<uint8_t>> constants;
  Dim3 grid;
  Dim3 block;
  uint32_t dynamic_shared_bytes = 0;
  std::vector<uint8_t> parameters;  ///< Laid out as Program::parameters says.
  std::vector<Texture> textures;    ///< A texture's handle is its index plus 1.
  arch::Generation generation{};    ///< The generation whose memory rules the counters follow.
  uint64_t instruction_budget = default_instruction_budget;  ///< The limit for each warp.
  /// Whether the budget starts again whenever a warp reaches new global memory, which an endless
  /// loop does not do.
  bool renews_budget = false;
  bool counts_traffic = true;  ///< A run that needs only the result is faster if this is false.
  uint32_t sm_count = 1;
  // Only the launches of a whole program set the next three members.
  std::optional<size_t> printf_buffer_bytes;  ///< The default is most_printed_bytes.
  uint64_t heap = 0;                          ///< The address of the buffer that malloc uses.
  /// The address at which grid.sync() counts the blocks; 0 for a launch that is not cooperative.
  std::optional<uint64_t> grid_barrier;

  bool is_cooperative() const { return grid_barrier.value_or(0) != 0; }
  uint32_t warp_count() const { return ceil_div(block.volume(), warp_size); }
  uint64_t budget() const {
    return instruction_budget != default_instruction_budget ? instruction_budget
                                                            : budget_for_warps(warp_count());
  }
  /// Where a warp's budget ends, given its Warp::last_progress.
  uint64_t budget_after(uint64_t progress) const {
    constexpr uint64_t most_renewals = 15;
    return budget() + (renews_budget ? std::min(progress, most_renewals * budget()) : 0);
  }
  uint64_t shared_bytes() const { return program->static_shared_bytes + dynamic_shared_bytes; }
};

}  // namespace warpscope::sim
