#pragma once

#include <map>
#include <set>

#include "analysis/inspection.h"
#include "data/zoom.h"
#include "launch/gpu.h"
#include "measure/sweep/sweep.h"
#include "sim/trace/history.h"
#include "sim/trace/navigation.h"

namespace warpscope {

enum class ChipLevel : uint8_t { board, all_sms, one_sm };

/// How the selected block's work is pictured.
enum class Detail : uint8_t { automatic, tiles, banks, flow };

/// Everything that is on screen, as a plain value.
struct Scene {
  LaunchConfig config;  ///< at the pictured size
  Size timed_size;
  bool sizes_tied = false;
  Backend backend = Backend::automatic;
  int device = 0;
  std::optional<int> registers;

  // The selection. A view uses the nearest block and thread that its launch has.
  Dim3 block = first_index;
  Dim3 thread = first_index;
  int line = 0;                        ///< 0 follows the current instruction
  std::optional<sim::Location> asked;  ///< "who wrote this, and who read it?"
  std::optional<int> sm;
  std::optional<size_t> finding;  ///< its place in the check's list

  // Where in the block's run: at the end of a phase, unless an instruction is given.
  size_t phase = 0;
  std::optional<uint64_t> instruction;
  bool as_written = false;  ///< step through the -G build
  sim::WarpOrder order = sim::WarpOrder::in_turn;
  sim::Stride stride = sim::Stride::phase;
  bool steps_one_warp = false;
  std::set<int> breakpoints;
  double launch_time = 0.5;  ///< in the whole launch, from 0 to 1

  Detail detail = Detail::automatic;
  bool shows_all_warps = false;
  bool shows_error = false;
  bool shows_ptx = false;
  bool shows_other_kernels = true;  ///< beside this one, on the roofline and under the tiles
  int source_scroll = 0;            ///< rows away from the current line
  ChipLevel chip_level = ChipLevel::board;
  std::map<std::string, Zoom, std::less<>> zooms;  ///< by view
  SweepChoice sweep;
  /// Opened by the user. They come before those that are installed.
  std::vector<std::shared_ptr<const Recording>> recordings;

  LaunchConfig timed_config() const {
    LaunchConfig timed = config;
    if (!sizes_tied && timed_size != config.size) {
      timed.size = timed_size;
      if (config.kernel->has_size()) timed.grid.reset();
    }
    return timed;
  }
  uint32_t thread_number() const { return config.block.linear_of(config.block.nearest(thread)); }

  bool operator==(const Scene&) const = default;
};

}  // namespace warpscope
