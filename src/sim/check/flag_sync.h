#pragma once

#include <map>

#include "sim/check/violation.h"

namespace warpscope::sim {

/// Recognises data that one thread passes to another through a flag, a lock or a ticket. If such
/// accesses race, the fix is a fence rather than a barrier.
class FlagSyncFinder {
 public:
  /// `order` must outlive the finder.
  explicit FlagSyncFinder(const HappensBefore& order) : order_(order) {}

  void start_block();
  /// Notes that `lanes` of `warp` access data on `line`.
  void note_data(int line, uint32_t warp, LaneMask lanes);
  /// These two note an atomic or volatile access of `address`.
  void note_flag_set(uint64_t address, int line, uint32_t warp, LaneMask lanes);
  void note_flag_read(uint64_t address, int line, uint32_t warp, LaneMask lanes);

  /// Finds a flag that was set after `earlier` and read before `later`, which is the current
  /// access.
  std::optional<FlagSync> between(const Mark& earlier, const Mark& later) const;

 private:
  /// The threads of this block that have executed a line.
  struct Visit {
    uint64_t flag = 0;
    int line = 0;
    Timestamp first = 0;
    std::array<LaneMask, 32> lanes{};  ///< By warp.
  };

  void add_visit(std::vector<Visit>& visits, uint64_t flag, int line, uint32_t warp,
                 LaneMask lanes) const;
  bool is_known_to(const Visit& visit, uint32_t warp, LaneMask lanes) const {
    return (visit.lanes[warp] & lanes) != 0 || order_.is_before_barrier(visit.first);
  }

  const HappensBefore& order_;
  std::vector<Visit> data_;
  std::vector<Visit> flag_reads_;
  /// For each line that accesses data, the flags that were set afterwards and the lines that set
  /// them, oldest first.
  std::map<int, std::vector<std::pair<uint64_t, int>>> flags_after_;
};

}  // namespace warpscope::sim
