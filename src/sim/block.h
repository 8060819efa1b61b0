#pragma once

#include <vector>

#include "sim/async.h"
#include "sim/context.h"

namespace warpscope::sim {

/// One thread block as it runs: its warps, shared memory, barriers and asynchronous operations. The
/// caller decides which warp advances and for how long. A copy of a block is a checkpoint. The
/// launch must outlive the block.
class Block {
 public:
  Block(const DeviceLaunch& launch, Dim3 index);

  /// Starts again, as another block of the grid.
  void restart(Dim3 index);
  /// Gives each warp that is ready one turn.
  void run_a_round(GlobalMemory& global, const Outputs& outputs);

  /// Whether the block has paused at grid.sync(); see GridSync::pauses.
  bool is_at_grid_barrier() const;
  /// Lets the block continue, once all other blocks have reached grid.sync().
  void leave_grid_barrier(GlobalMemory& global, const Outputs& outputs);
  /// Adds `step` to threadIdx.x, to find out what further threads would do if there were any.
  void shift_threads(uint32_t step);

  /// Executes up to `most` instructions of a ready warp.
  void advance(uint32_t warp, uint64_t most, GlobalMemory& global, const Outputs& outputs);
  /// Lets warps pass the barriers that are complete. Returns whether there was one.
  bool open_barriers(GlobalMemory& global, const Outputs& outputs);
  /// Throws the Fault for a block that has not finished although none of its warps is ready.
  [[noreturn]] void report_deadlock() const;

  bool has_finished() const { return finished_warps_ == warps_.size(); }
  const DeviceLaunch& launch() const { return *launch_; }
  Dim3 index() const { return index_; }
  const std::vector<Warp>& warps() const { return warps_; }
  const std::vector<uint8_t>& shared() const { return shared_; }
  const AsyncOperations& async_operations() const { return async_; }
  size_t memory_bytes() const;

  bool operator==(const Block&) const = default;

 private:
  struct Barrier {
    uint32_t number = 0;
    uint32_t expected_threads = 0;  ///< 0 stands for all threads that have not exited.
    uint32_t votes = 0;
    std::array<LaneMask, 32> arrived{};  ///< The lanes that have arrived, by warp.

    bool operator==(const Barrier&) const = default;
  };

  Context context_of(uint32_t warp, const Path& path, GlobalMemory& global, const Outputs& outputs);
  template <bool is_observed>
  void run_first_path(Context& context, uint64_t until);
  /// Carries out an instruction whose flow is not `next`, for the lanes in `taken`.
  void change_flow(Context& context, const Op& op, LaneMask taken);
  void arrive(const Context& context, const Op& op, Path& path);
  void finish_collectives(const Context& outer);
  void start_next_warp();
  void end_early();
  bool is_complete(const Barrier& barrier) const;

  const DeviceLaunch* launch_;
  Dim3 index_;
  std::vector<Warp> warps_;
  std::vector<uint8_t> shared_;
  AsyncOperations async_;
  std::vector<Barrier> barriers_;  ///< The barriers that some thread has reached.
  size_t started_warps_ = 0;       ///< Later warps still hold the registers of an earlier block.
  size_t finished_warps_ = 0;
};

}  // namespace warpscope::sim
