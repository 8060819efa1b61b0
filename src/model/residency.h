#pragma once

#include <optional>
#include <stop_token>

#include "arch/finding.h"
#include "arch/occupancy.h"
#include "arch/scheduler.h"
#include "base/message.h"
#include "launch/compiler.h"
#include "sim/counters.h"

namespace warpscope {

/// How many blocks of a launch are resident on one SM of its GPU, and the resource demands from
/// which that follows.
struct Residency {
  /// Where the count of registers per thread comes from: the user, the compiler, a publication, a
  /// build for another compute capability, or such a count lowered until a block fits.
  enum class Registers : uint8_t { set, compiled, published, stand_in, lowered };

  std::shared_ptr<const Launch> launch;
  arch::BlockDemand demand;
  arch::Occupancy occupancy;
  Registers registers = Registers::compiled;
  int compiled_for = 0;          ///< The compute capability of the build.
  sim::Counters block_counters;  ///< The emulator's counters for the first block.

  /// The size of the grid, divided by the number of blocks that the GPU holds at once.
  double waves() const {
    return static_cast<double>(launch->grid.volume()) / (launch->gpu.sms * occupancy.blocks);
  }
  /// Throws a "launch-limit" Fault if no block fits.
  void check_fit() const;
  /// Tells the user where the register count comes from.
  Message register_note() const;
  /// Returns a scheduler model in which a warp works for as long as this kernel does between two
  /// global loads, on average.
  arch::SchedulerModel scheduler() const;
};

/// Computes a block's demands and the theoretical occupancy. If `registers` is not given, the
/// compiler's count is used. For a GPU that the compiler cannot target, a published count is used,
/// or else the count from another build, which is lowered if no block would fit.
Residency occupancy_on_gpu(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                           std::optional<int> registers, const std::stop_token& stop = {});
/// Computes the occupancy as above, and also emulates the first block to fill in `block_counters`.
Residency residency_of(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                       std::optional<int> registers, const std::stop_token& stop);

}  // namespace warpscope
