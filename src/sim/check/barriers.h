#pragma once

#include <map>
#include <utility>

#include "sim/block.h"
#include "sim/check/mistake.h"

namespace warpscope::sim {

/// Finds barriers that the threads of a block do not all reach. A thread may not wait at another
/// one, or go round it and on with the code behind it. If it has simply ended, the barrier is only
/// partial.
class BarrierChecker {
 public:
  explicit BarrierChecker(const DeviceLaunch& launch);

  void start_block();
  /// See PerBlockState.
  void switch_block(size_t slot) { per_block_.switch_to(slot, warps_); }
  /// `lanes` branch or access memory.
  void note_work(const Context& context, const Op& op, LaneMask lanes);
  /// For a barrier of the whole block, as it opens. The parties' blocks are left to fill in.
  std::optional<Mistake> check(const Block& block, uint32_t number);

 private:
  struct WarpState {
    Row last_work{};       ///< each lane's, as an instruction of the kernel itself
    LaneMask present = 0;  ///< the lanes that were live at the last barrier
  };

  std::optional<Mistake> find_absent_thread(const Block& block, const Mark& waiter,
                                            uint32_t barrier_pc);
  /// Whether every way on from `barrier_pc` leads through `pc`, and none leads back.
  bool lies_behind(uint32_t barrier_pc, uint32_t pc);

  const DeviceLaunch& launch_;
  bool has_barriers_;
  std::vector<WarpState> warps_;
  PerBlockState<std::vector<WarpState>> per_block_;
  std::map<std::pair<uint32_t, uint32_t>, bool> behind_;
};

/// The first lane of `path`, and where it stands.
Mark mark_of(const Program& program, const Warp& warp, uint32_t warp_index, const Path& path);

}  // namespace warpscope::sim
