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
using Stamp = uint32_t;

/// Knows which earlier accesses a thread can rely on, in whatever order a GPU runs the threads.
/// Blocks come one after another. In a cooperative launch, each stretch of a block between two
/// calls of grid.sync() counts as a block of its own.
///
/// Barriers and __syncwarp are followed exactly. For a fence and an atomic, it is enough that the
/// access was published, and that the thread has since read any flag that was set later. That can
/// hide a race between the holders of two different locks, but never invents one, and needs no
/// vector clocks.
class Order {
 public:
  explicit Order(uint32_t threads) : threads_(threads) {}

  Stamp now() const { return now_; }
  bool is_in_this_block(Stamp stamp) const { return stamp >= block_starts_.back(); }
  bool is_before_barrier(Stamp stamp) const { return stamp < barrier_; }
  /// How many blocks had started before the one that was running at `stamp`.
  size_t block_number(Stamp stamp) const;

  /// Whether what thread `by` did at `stamp` comes before what `thread` of this block does now.
  bool precedes(Stamp stamp, uint32_t by, uint32_t thread) const {
    if (is_in_this_block(stamp) && (by == thread || stamp < known_of(by, thread))) return true;
    return stamp < grid_barrier_ || (has_seen_flag_after(stamp, thread) && is_published(stamp, by));
  }
  /// Whether both threads have since taken part in one shuffle or vote. That does not make a store
  /// visible, but a load that comes before it cannot see a store that follows it.
  bool have_exchanged_after(Stamp stamp, uint32_t by, uint32_t thread) const {
    if (by / warp_size != thread / warp_size || !is_in_this_block(stamp)) return false;
    const Stamp own = threads_[thread].exchanged;
    return stamp < warp_exchanges_[thread / warp_size] ||
           (stamp < own && own == threads_[by].exchanged);
  }
  /// Whether a fence and a flag have made what thread `by` did at `stamp` visible to this block.
  bool is_published(Stamp stamp, uint32_t by) const;
  bool has_seen_flag_after(Stamp stamp, uint32_t thread) const {
    return stamp < std::max(threads_[thread].acquired, acquired_by_all_);
  }
  /// Whether an acquiring read would have made it so.
  bool has_only_glimpsed(Stamp stamp, uint32_t by, uint32_t thread) const {
    return stamp < threads_[thread].glimpsed && is_published(stamp, by);
  }
  bool has_fenced(uint32_t thread) const { return threads_[thread].own_fence >= barrier_; }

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
    std::array<Stamp, warp_size> met{};  ///< by lane of its warp
    std::array<Stamp, 2> fenced{};       ///< by Scope
    std::array<Stamp, 2> published{};
    Stamp own_fence = 0;
    Stamp exchanged = 0;  ///< with only a part of its warp
    Stamp acquired = 0;
    Stamp glimpsed = 0;  ///< the latest flag that it has read without acquiring
  };
  struct Flag {
    Stamp stamp;
    bool is_block_scoped;
  };

  Stamp known_of(uint32_t other, uint32_t thread) const {
    if (other / warp_size != thread / warp_size) return barrier_;
    return std::max(
        {barrier_, warp_barriers_[thread / warp_size], threads_[thread].met[other % warp_size]});
  }
  void learn(uint32_t thread, Stamp stamp);

  Stamp now_ = 0;
  std::vector<Stamp> block_starts_;
  Stamp barrier_ = 0;
  Stamp grid_barrier_ = 0;
  std::array<Stamp, 32> warp_barriers_{};
  std::array<Stamp, 32> warp_exchanges_{};
  std::vector<Thread> threads_;

  bool has_fence_ = false;  ///< in this block
  std::array<Stamp, 2> fenced_for_all_{};
  std::array<Stamp, 3> last_full_release_{};  ///< barrier_ and fenced_for_all_ at that time
  Stamp acquired_by_any_ = 0;
  Stamp acquired_by_all_ = 0;
  std::unordered_map<uint64_t, Flag> flags_;
  std::map<size_t, std::vector<Stamp>> published_by_block_;  ///< for the device, by thread
};

}  // namespace warpscope::sim
