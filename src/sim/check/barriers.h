#pragma once

#include <map>
#include <utility>

#include "sim/block.h"
#include "sim/check/violation.h"

namespace warpscope::sim {

/// Finds barriers that the threads of a block do not all reach. It is an error if a thread waits at
/// a different barrier, or skips the barrier and runs the code behind it. If a thread has simply
/// exited, the barrier is only partial.
class BarrierChecker {
 public:
  explicit BarrierChecker(const DeviceLaunch& launch);

  void start_block();
  /// See PerBlockState.
  void switch_block(size_t slot) { per_block_.switch_to(slot, warps_); }
  /// Notes that `lanes` branch or access memory, which shows later how far an absent thread got.
  void note_work(const Context& context, const Op& op, LaneMask lanes);
  /// Checks a barrier of the whole block as it completes. The caller fills in the parties' blocks.
  std::optional<Violation> check(const Block& block, uint32_t number);

 private:
  struct WarpState {
    /// The pc of each lane's latest branch or access, or of the kernel's call that led there.
    Row last_work{};
    LaneMask present = 0;  ///< The lanes that were live at the last barrier.
  };

  std::optional<Violation> find_absent_thread(const Block& block, const Mark& waiter,
                                              uint32_t barrier_pc);
  /// Whether every path from `barrier_pc` leads through `pc`, and none leads from `pc` back to the
  /// barrier.
  bool lies_behind(uint32_t barrier_pc, uint32_t pc);

  const DeviceLaunch& launch_;
  bool has_barriers_;
  std::vector<WarpState> warps_;
  PerBlockState<std::vector<WarpState>> per_block_;
  std::map<std::pair<uint32_t, uint32_t>, bool> behind_;
};

/// The mark for the first lane of `path` at its current instruction.
Mark mark_of(const Program& program, const Warp& warp, uint32_t warp_index, const Path& path);

}  // namespace warpscope::sim
