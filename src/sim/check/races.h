#pragma once

#include <bitset>
#include <map>
#include <set>
#include <tuple>

#include "sim/check/flag_sync.h"
#include "sim/ops/access.h"

namespace warpscope::sim {

/// Finds race conditions, and reads of shared memory that nothing wrote. It compares each access
/// with the earlier accesses that the shadow memory remembers for the same bytes, and keeps one
/// example for each pair of lines.
class RaceFinder {
 public:
  struct Race {
    uint64_t address;
    Mark earlier;
    Mark later;
    RaceFacts facts;
  };
  struct UnsetRead {
    uint64_t address;
    Mark read;
  };

  /// All arguments must outlive the finder.
  RaceFinder(const DeviceLaunch& launch, HappensBefore& order, const FlagSyncFinder& flag_syncs);

  /// See PerBlockState.
  void switch_block(size_t slot) { shadow_.switch_block(slot); }
  /// Checks and remembers an access. The function fills in the thread of `mark` for each lane.
  void note(const Context& context, const Op& op, const MemoryAccess& access, Mark mark);
  /// Turns the asynchronous writes of `lanes` into ordinary ones.
  void complete(const AsyncOperation& operation, LaneMask lanes, AsyncCompletion how);
  /// If the block was cut short, only the reads before its last barrier count as reads of unset
  /// memory, because a later write might have raced with the others.
  void end_block(bool is_complete, bool has_lost_stores);

  std::vector<Race> races() const;
  const std::map<int, UnsetRead>& unset_reads() const { return unset_reads_; }
  uint64_t work() const { return shadow_.work() + work_of_narrowing_; }
  uint64_t memory_bytes() const { return shadow_.estimated_bytes(); }

 private:
  bool is_set(const Mark& mark, uint64_t address) const;
  bool is_unordered(const Mark& earlier, const Mark& later, uint64_t address) const;
  void compare(const Mark& earlier, const Mark& later, uint64_t address);
  void add_race(const Mark& earlier, const Mark& later, uint64_t address, bool is_out_of_scope);
  void compare(const std::vector<RecentAccesses>& earlier, uint32_t cell, const Mark& later,
               uint64_t address);
  void remember(RecentAccesses& recent, const Mark& mark, uint64_t address) const;
  void check_set(const ShadowPage& page, uint64_t address, uint32_t bytes, const Mark& mark);
  void read(ShadowPage& page, uint64_t address, const Mark& mark);
  /// The line on which a lane has just read the element that it now writes; 0 for none.
  int line_of_own_read(const Context& context, const MemoryAccess& access);
  void write(ShadowPage& page, uint64_t address, const Mark& mark, uint32_t value,
             int read_on_line);
  void update(ShadowPage& page, uint64_t address, const Mark& mark, bool is_swap);

  HappensBefore& order_;
  const FlagSyncFinder& flag_syncs_;
  uint64_t shared_bytes_;
  Shadow shadow_;
  uint64_t work_of_narrowing_ = 0;
  /// The step of the latest store, by line and warp of this block.
  std::unordered_map<uint64_t, uint32_t> store_steps_;
  /// The step of the store before the current one, on the same line and in the same warp.
  uint32_t previous_store_step_ = 0;
  /// The threads of this block that wrote the same value in no order, by address.
  std::unordered_map<uint64_t, std::bitset<1024>> same_value_writers_;
  /// This block's first read of each unset address. A write that races with the read removes the
  /// entry, because then a barrier is missing rather than the write.
  std::map<uint64_t, Mark> early_reads_;
  /// The lines on which several threads read, change and write one element.
  std::set<int> updating_lines_;
  /// The lines whose reads only give a compare-and-swap its first guess.
  std::set<int> cas_guess_lines_;
  /// The key is the two lines, and whether the race is in shared memory.
  std::map<std::tuple<int, int, bool>, Race> races_;
  std::map<int, UnsetRead> unset_reads_;
};

constexpr bool is_in_shared(uint64_t shadow_address) { return region_of(shadow_address) == 0; }

}  // namespace warpscope::sim
