#include "sim/check/flag_sync.h"

#include <algorithm>

#include "sim/address.h"

namespace warpscope::sim {
namespace {

/// Blocks often have a flag each, so all flags of a global array count as one. Those in shared
/// memory, which has region 0, count as one too.
uint64_t flag_at(uint64_t address) { return region_of(address); }

}  // namespace

void FlagSyncFinder::start_block() {
  data_.clear();
  flag_reads_.clear();
}

void FlagSyncFinder::add_visit(std::vector<Visit>& visits, uint64_t flag, int line, uint32_t warp,
                               LaneMask lanes) const {
  auto visit = std::ranges::find_if(
      visits, [&](const Visit& known) { return known.line == line && known.flag == flag; });
  if (visit == visits.end()) visit = visits.insert(visit, {flag, line, order_.now()});
  visit->lanes[warp] |= lanes;
}

void FlagSyncFinder::note_data(int line, uint32_t warp, LaneMask lanes) {
  add_visit(data_, 0, line, warp, lanes);
}

void FlagSyncFinder::note_flag_read(uint64_t address, int line, uint32_t warp, LaneMask lanes) {
  add_visit(flag_reads_, flag_at(address), line, warp, lanes);
}

void FlagSyncFinder::note_flag_set(uint64_t address, int line, uint32_t warp, LaneMask lanes) {
  const std::pair setting(flag_at(address), line);
  for (const Visit& data : data_) {
    if (!is_known_to(data, warp, lanes)) continue;
    auto& flags = flags_after_[data.line];
    if (std::ranges::count(flags, setting) == 0) flags.push_back(setting);
  }
}

std::optional<FlagSync> FlagSyncFinder::between(const Mark& earlier, const Mark& later) const {
  const auto flags = flags_after_.find(earlier.line);
  if (flags == flags_after_.end()) return std::nullopt;
  for (const auto& [flag, line] : flags->second) {
    if (flag == 0 && !order_.is_in_this_block(earlier.stamp)) continue;
    for (const Visit& read : flag_reads_) {
      if (read.flag == flag &&
          is_known_to(read, later.thread / warp_size, lane_bit(later.thread % warp_size)))
        return FlagSync{line, read.line};
    }
  }
  return std::nullopt;
}

}  // namespace warpscope::sim
