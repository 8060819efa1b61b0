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

/// How a launch sits on its card.
struct Residency {
  enum class Registers : uint8_t { set, compiled, published, stand_in, lowered };

  std::shared_ptr<const Launch> launch;
  arch::Demand demand;
  arch::Occupancy occupancy;
  Registers registers = Registers::compiled;
  int compiled_for = 0;          ///< a compute capability
  sim::Counters block_counters;  ///< of the first block, in the emulator

  /// The size of the grid, divided by the number of blocks that the GPU holds at once.
  double waves() const {
    return static_cast<double>(launch->grid.volume()) / (launch->gpu.sms * occupancy.blocks);
  }
  /// Throws a "launch-limit" Fault if no block fits.
  void check_fit() const;
  /// Where the register count comes from.
  Message register_note() const;
  /// With the instructions between two global loads of this kernel.
  arch::SchedulerModel scheduler() const;
};

/// What a block asks for. Without `registers`, the compiler says how many. For a card that it has
/// no code for, a published count is used, or else a stand-in, which never rules the launch out.
Residency occupancy_on_card(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                            std::optional<int> registers, const std::stop_token& stop = {});
/// The same, with the counters.
Residency residency_of(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                       std::optional<int> registers, const std::stop_token& stop);

}  // namespace warpscope
