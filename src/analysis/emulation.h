#pragma once

#include <functional>

#include "analysis/outcome.h"
#include "arch/finding.h"
#include "base/progress.h"
#include "launch/compiler.h"
#include "launch/loaded_launch.h"
#include "sim/memory.h"

namespace warpscope {

/// Runs one block in virtual memory, only to count what it does.
sim::Counters count_block(const Launch& recorded, const Build& build, Dim3 block,
                          const std::stop_token& stop);

struct EmulationOptions {
  /// A grid that needs more warp instructions than this is sampled.
  uint64_t most_instructions = UINT64_MAX;
  /// Holds the run back, so that a class can watch the blocks arrive.
  double least_seconds = 0;
  /// Gets the unfinished run now and then.
  std::function<void(Outcome)> show_progress;
  ProgressListener listener;
  /// Gets what the kernel had printed, if a Fault ends the run.
  std::string* printed_before_fault = nullptr;
};

/// What a picture may cost: a few seconds on a laptop.
constexpr uint64_t instructions_for_a_picture = 150'000'000;

/// Runs the launch in the emulator, and verifies the result if the kernel has a reference.
Outcome emulate(Compiler& compiler, const std::shared_ptr<const Launch>& recorded,
                const EmulationOptions& options, const std::stop_token& stop);

/// True of a built-in kernel with its own grid, whose blocks each have their own elements.
bool has_independent_blocks(const Launch& recorded);

/// Fails for a grid that would take the emulator hours.
void check_emulated_grid(const Launch& recorded);

}  // namespace warpscope
