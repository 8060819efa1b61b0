#pragma once

#include <optional>
#include <stop_token>
#include <vector>
#include "launch/launch.h"
#include "launch/measurements.h"
#include "model/origin.h"

namespace warpscope {

/// When and on which SM each block of a launch ran. The blocks of a BlockLog are indexed by SM and
/// by slot, so that drawing a timeline takes about the same time for any number of blocks.
class Schedule {
 public:
  static constexpr uint64_t model_block_time = 1000;

  Schedule(Origin origin, BlockLog log, int sms);
  /// Models a schedule in which all blocks take equally long and are assigned to the SMs
  /// round-robin. If the launch's `milliseconds` are not given, each block takes model_block_time.
  static Schedule model(const Launch& launch, int blocks_per_sm,
                        std::optional<double> milliseconds = std::nullopt);

  const Origin& origin() const { return origin_; }
  bool is_in_nanoseconds() const { return is_in_nanoseconds_; }
  const BlockLog& log() const { return log_; }
  int sms() const { return static_cast<int>(slots_.size()); }
  uint64_t duration() const { return duration_; }
  /// Returns the most blocks that were resident on one SM at once.
  int most_at_once() const { return most_at_once_; }
  /// Returns the time at which the last block started. In the tail that follows, the SMs drain.
  uint64_t tail_start() const { return tail_start_; }
  /// Returns the fraction of all block slots that is empty during the tail.
  double idle_share_of_tail() const { return idle_share_of_tail_; }

  std::optional<uint32_t> block_at(int sm, int slot, double time) const;

 private:
  Origin origin_;
  BlockLog log_;
  /// For each SM and each of its slots, the blocks in the order in which they ran.
  std::vector<std::vector<std::vector<uint32_t>>> slots_;
  uint64_t duration_ = 1;
  uint64_t tail_start_ = 0;
  double idle_share_of_tail_ = 0;
  int most_at_once_ = 1;
  bool is_in_nanoseconds_ = true;
};

/// A schedule together with the launch that it describes.
struct ScheduledLaunch {
  std::shared_ptr<const Launch> launch;
  Schedule schedule;
};

}  // namespace warpscope
