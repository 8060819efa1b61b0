#pragma once

#include <functional>

#include "analysis/outcome.h"
#include "arch/finding.h"
#include "base/progress.h"
#include "launch/compiler.h"
#include "launch/loaded_launch.h"
#include "sim/memory.h"

namespace warpscope {

/// Runs one block only to collect its counters. Its memory is generated on demand.
sim::Counters count_block(const Launch& recorded, const Build& build, Dim3 block,
                          const std::stop_token& stop);

struct EmulationOptions {
  /// A grid that needs more warp instructions than this is sampled.
  uint64_t most_instructions = UINT64_MAX;
  /// Slows the run down to at least this duration, so that a class can watch the blocks finish.
  double least_seconds = 0;
  /// Receives the unfinished outcome from time to time.
  std::function<void(Outcome)> show_progress;
  ProgressListener listener;
  /// Receives what the kernel had printed, if a Fault ends the run.
  std::string* printed_before_fault = nullptr;
};

/// The warp instructions that emulating a result for a picture may take, which is a few seconds on
/// a laptop.
constexpr uint64_t instructions_for_a_picture = 150'000'000;

/// Runs the launch in the emulator, and verifies the result if the kernel has a reference.
Outcome emulate(Compiler& compiler, const std::shared_ptr<const Launch>& recorded,
                const EmulationOptions& options, const std::stop_token& stop);

/// Returns whether the blocks are known to write disjoint elements. That holds for a built-in
/// kernel with the grid from its manifest.
bool has_independent_blocks(const Launch& recorded);

/// Fails for a grid that would take the emulator hours.
void check_emulated_grid(const Launch& recorded);

}  // namespace warpscope
