#pragma once

#include <optional>
#include <stop_token>
#include <vector>
#include "launch/launch.h"
#include "launch/measurements.h"
#include "model/origin.h"

namespace warpscope {

/// A block log, arranged so that drawing it costs the same for any number of blocks.
class Schedule {
 public:
  static constexpr uint64_t model_block_time = 1000;

  Schedule(Origin origin, BlockLog log, int sms);
  /// All blocks take equally long, and go round the multiprocessors in order. Without the
  /// launch's `milliseconds`, a block takes model_block_time.
  static Schedule model(const Launch& launch, int blocks_per_sm,
                        std::optional<double> milliseconds = std::nullopt);

  const Origin& origin() const { return origin_; }
  bool is_in_nanoseconds() const { return is_in_nanoseconds_; }
  const BlockLog& log() const { return log_; }
  int sms() const { return static_cast<int>(slots_.size()); }
  uint64_t duration() const { return duration_; }
  /// The most blocks that one multiprocessor held at once.
  int most_at_once() const { return most_at_once_; }
  /// From here on no block is left to start, and multiprocessors run empty.
  uint64_t tail_start() const { return tail_start_; }
  /// The share of all places for blocks that is empty during the tail.
  double idle_share_of_tail() const { return idle_share_of_tail_; }

  std::optional<uint32_t> block_at(int sm, int slot, double time) const;

 private:
  Origin origin_;
  BlockLog log_;
  std::vector<std::vector<std::vector<uint32_t>>> slots_;  ///< by SM and slot: blocks, in order
  uint64_t duration_ = 1;
  uint64_t tail_start_ = 0;
  double idle_share_of_tail_ = 0;
  int most_at_once_ = 1;
  bool is_in_nanoseconds_ = true;
};

/// A schedule with the launch that it is of.
struct ScheduledLaunch {
  std::shared_ptr<const Launch> launch;
  Schedule schedule;
};

}  // namespace warpscope
