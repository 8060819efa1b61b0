#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "base/lanes.h"

namespace warpscope::sim {

/// A time that moves on whenever threads synchronise or a block starts. 0 stands for never.
using Timestamp = uint32_t;

/// Knows which earlier accesses a thread can rely on, in whatever order a GPU runs the threads.
/// Blocks come one after another. In a cooperative launch, each stretch of a block between two
/// calls of grid.sync() counts as a block of its own.
///
/// Barriers and __syncwarp are followed exactly. For a fence and an atomic, it is enough that the
/// access was published, and that the thread has since read any flag that was set later. That can
/// hide a race between the holders of two different locks, but never invents one, and needs no
/// vector clocks.
class HappensBefore {
 public:
  explicit HappensBefore(uint32_t threads) : threads_(threads) {}

  Timestamp now() const { return now_; }
  bool is_in_this_block(Timestamp stamp) const { return stamp >= block_starts_.back(); }
  bool is_in_this_group(Timestamp stamp) const { return stamp > before_group_; }
  bool is_before_barrier(Timestamp stamp) const { return stamp < barrier_; }
  /// How many blocks had started before the one that was running at `stamp`.
  size_t block_number(Timestamp stamp) const;

  /// Whether what thread `by` did at `stamp` comes before what `thread` of this block does now.
  bool precedes(Timestamp stamp, uint32_t by, uint32_t thread) const {
    if (is_in_this_block(stamp) && (by == thread || stamp < known_of(by, thread))) return true;
    return stamp < grid_barrier_ || (has_seen_flag_after(stamp, thread) && is_published(stamp, by));
  }
  /// Whether both threads have since taken part in one shuffle or vote. That does not make a store
  /// visible, but a load that comes before it cannot see a store that follows it.
  bool have_exchanged_after(Timestamp stamp, uint32_t by, uint32_t thread) const {
    if (by / warp_size != thread / warp_size || !is_in_this_block(stamp)) return false;
    const Timestamp own = threads_[thread].exchanged;
    return stamp < warp_exchanges_[thread / warp_size] ||
           (stamp < own && own == threads_[by].exchanged);
  }
  /// Whether a fence and a flag have made what thread `by` did at `stamp` visible to this block.
  bool is_published(Timestamp stamp, uint32_t by) const;
  bool has_seen_flag_after(Timestamp stamp, uint32_t thread) const {
    return stamp < std::max(threads_[thread].acquired, acquired_by_all_);
  }
  /// Whether an acquiring read would have made it so.
  bool lacks_only_acquire(Timestamp stamp, uint32_t by, uint32_t thread) const {
    return stamp < threads_[thread].relaxed_flag && is_published(stamp, by);
  }
  bool has_fenced(uint32_t thread) const { return threads_[thread].own_fence >= barrier_; }

  void start_group() { before_group_ = now_; }
  void start_block();
  void pass_barrier();
  void pass_grid_barrier();
  /// `partners` take part in a shuffle or vote. `is_whole` if no live lane is missing.
  void exchange(uint32_t warp, LaneMask partners, bool is_whole);
  /// `lanes` pass a __syncwarp that `partners` take part in. `is_whole` if no live lane is missing.
  void pass_warp_barrier(uint32_t warp, LaneMask lanes, LaneMask partners, bool is_whole);
  /// A lane that has seen a flag can tell its partners so.
  void share_flags(uint32_t warp, LaneMask lanes, LaneMask partners);
  void fence(uint32_t warp, LaneMask lanes, bool for_device);
  /// Publishes what has been fenced. Returns false if that is nothing.
  bool release(uint32_t warp, LaneMask lanes);
  /// `flag` is any number that stands for a place in memory.
  void set_flag(uint64_t flag, bool is_block_scoped) { flags_[flag] = {now_, is_block_scoped}; }
  /// A read that does not acquire counts only after the thread's next acquiring fence.
  void read_flag(uint64_t flag, uint32_t thread, bool acquires, bool is_block_scoped);
  void acquire_by_fence(uint32_t warp, LaneMask lanes, bool for_device);
  /// `thread` sees all that has been published.
  void acquire(uint32_t thread) { learn(thread, now_); }

 private:
  enum Scope : uint8_t { block, device };

  /// Each stamp covers the accesses before it. Those of earlier blocks are too old to matter, so
  /// nothing needs resetting but `acquired` and `glimpsed`.
  struct Thread {
    std::array<Timestamp, warp_size> synced{};  ///< by lane of its warp
    std::array<Timestamp, 2> fenced{};          ///< by Scope
    std::array<Timestamp, 2> published{};
    Timestamp own_fence = 0;
    Timestamp exchanged = 0;  ///< with only a part of its warp
    Timestamp acquired = 0;
    Timestamp relaxed_flag = 0;  ///< the latest flag that it has read without acquiring
  };
  struct Flag {
    Timestamp stamp;
    bool is_block_scoped;
  };

  Timestamp known_of(uint32_t other, uint32_t thread) const {
    if (other / warp_size != thread / warp_size) return barrier_;
    return std::max(
        {barrier_, warp_barriers_[thread / warp_size], threads_[thread].synced[other % warp_size]});
  }
  void learn(uint32_t thread, Timestamp stamp);

  Timestamp now_ = 0;
  std::vector<Timestamp> block_starts_;
  Timestamp before_group_ = 0;
  Timestamp barrier_ = 0;
  Timestamp grid_barrier_ = 0;
  std::array<Timestamp, 32> warp_barriers_{};
  std::array<Timestamp, 32> warp_exchanges_{};
  std::vector<Thread> threads_;

  bool has_fence_ = false;  ///< in this block
  std::array<Timestamp, 2> fenced_for_all_{};
  std::array<Timestamp, 3> last_full_release_{};  ///< barrier_ and fenced_for_all_ at that time
  Timestamp acquired_by_any_ = 0;
  Timestamp acquired_by_all_ = 0;
  std::unordered_map<uint64_t, Flag> flags_;
  std::map<size_t, std::vector<Timestamp>> published_by_block_;  ///< for the device, by thread
};

}  // namespace warpscope::sim
