#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "base/lanes.h"

namespace warpscope::sim {

/// A logical time, which advances whenever threads synchronize or a block starts. 0 stands for
/// never.
using Timestamp = uint32_t;

/// The happens-before relation: it knows which earlier accesses a thread can rely on, in whatever
/// order a GPU runs the threads. Blocks come one after another. In a cooperative launch, each
/// interval of a block between two calls of grid.sync() counts as a block of its own.
///
/// Barriers and __syncwarp are followed exactly. Fences and atomics are approximated. An access is
/// *published* once its thread has passed a fence and then set a flag. It happens before another
/// thread's access if that thread has since read any flag that was set later. This can hide a race
/// condition between the holders of two different locks, but it never invents one, and it needs no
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
  /// Whether the access would have been ordered if `thread` had read the flag with acquire
  /// semantics.
  bool lacks_only_acquire(Timestamp stamp, uint32_t by, uint32_t thread) const {
    return stamp < threads_[thread].relaxed_flag && is_published(stamp, by);
  }
  bool has_fenced(uint32_t thread) const { return threads_[thread].own_fence >= barrier_; }

  void start_group() { before_group_ = now_; }
  void start_block();
  void pass_barrier();
  void pass_grid_barrier();
  /// Notes that `partners` take part in a shuffle or vote. `is_whole` says that no live lane is
  /// missing.
  void exchange(uint32_t warp, LaneMask partners, bool is_whole);
  /// Notes that `lanes` pass a __syncwarp together with `partners`. `is_whole` is as for
  /// exchange().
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
  /// Lets `thread` see all that has been published.
  void acquire(uint32_t thread) { learn(thread, now_); }

 private:
  enum Scope : uint8_t { block, device };

  /// Each timestamp covers the accesses before it. The timestamps of earlier blocks are too old to
  /// matter, so only `acquired` and `relaxed_flag` need resetting.
  struct Thread {
    /// When the thread last synchronized with each lane of its warp.
    std::array<Timestamp, warp_size> synced{};
    std::array<Timestamp, 2> fenced{};  ///< By Scope.
    std::array<Timestamp, 2> published{};
    Timestamp own_fence = 0;
    Timestamp exchanged = 0;  ///< The thread's latest shuffle or vote with only a part of its warp.
    Timestamp acquired = 0;
    Timestamp relaxed_flag = 0;  ///< The latest flag that the thread has read without acquiring.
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

  bool has_fence_ = false;  ///< The running block has passed a fence.
  std::array<Timestamp, 2> fenced_for_all_{};
  /// The values of barrier_ and fenced_for_all_ when a release last updated all threads.
  std::array<Timestamp, 3> last_full_release_{};
  Timestamp acquired_by_any_ = 0;
  Timestamp acquired_by_all_ = 0;
  std::unordered_map<uint64_t, Flag> flags_;
  /// For earlier blocks, up to when each thread has published its accesses to the whole device.
  std::map<size_t, std::vector<Timestamp>> published_by_block_;
};

}  // namespace warpscope::sim
