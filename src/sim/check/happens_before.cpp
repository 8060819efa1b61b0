#include "sim/check/happens_before.h"

#include <utility>

namespace warpscope::sim {
namespace {

void raise_to(Timestamp& stamp, Timestamp to) { stamp = std::max(stamp, to); }

}  // namespace

size_t HappensBefore::block_number(Timestamp stamp) const {
  return std::ranges::upper_bound(block_starts_, stamp) - block_starts_.begin() - 1;
}

bool HappensBefore::is_published(Timestamp stamp, uint32_t by) const {
  if (is_in_this_block(stamp)) return stamp < threads_[by].published[block];
  const auto found = published_by_block_.find(block_number(stamp));
  return found != published_by_block_.end() && stamp < found->second[by];
}

void HappensBefore::start_block() {
  if (has_fence_) {
    std::vector<Timestamp>& published = published_by_block_[block_starts_.size() - 1];
    for (const Thread& thread : threads_) published.push_back(thread.published[device]);
  }
  if (acquired_by_any_ != 0 || !flags_.empty()) {
    for (Thread& thread : threads_) thread.acquired = thread.relaxed_flag = 0;
  }
  has_fence_ = false;
  acquired_by_any_ = acquired_by_all_ = 0;
  barrier_ = ++now_;
  block_starts_.push_back(now_);
}

void HappensBefore::pass_barrier() {
  barrier_ = ++now_;
  acquired_by_all_ = acquired_by_any_;
}

void HappensBefore::pass_grid_barrier() {
  grid_barrier_ = ++now_;
  published_by_block_.clear();
}

void HappensBefore::exchange(uint32_t warp, LaneMask partners, bool is_whole) {
  ++now_;
  if (is_whole) warp_exchanges_[warp] = now_;
  for (const int lane : EachLane(is_whole ? 0 : partners))
    threads_[warp * warp_size + lane].exchanged = now_;
}

void HappensBefore::pass_warp_barrier(uint32_t warp, LaneMask lanes, LaneMask partners,
                                      bool is_whole) {
  ++now_;
  if (is_whole) {
    warp_barriers_[warp] = now_;
    return;
  }
  std::array<Timestamp, warp_size> synced{};
  for (const int partner : EachLane(partners)) {
    for (int lane = 0; lane < warp_size; ++lane)
      raise_to(synced[lane], threads_[warp * warp_size + partner].synced[lane]);
    synced[partner] = now_;
  }
  for (const int lane : EachLane(lanes)) threads_[warp * warp_size + lane].synced = synced;
}

void HappensBefore::share_flags(uint32_t warp, LaneMask lanes, LaneMask partners) {
  if (acquired_by_any_ == 0) return;
  Timestamp latest = 0;
  for (const int lane : EachLane(partners))
    raise_to(latest, threads_[warp * warp_size + lane].acquired);
  for (const int lane : EachLane(lanes)) learn(warp * warp_size + lane, latest);
}

void HappensBefore::fence(uint32_t warp, LaneMask lanes, bool for_device) {
  ++now_;
  has_fence_ = true;
  const uint32_t first = warp * warp_size;
  const uint32_t end = std::min<uint32_t>(first + warp_size, threads_.size());
  // A fence also covers what its thread has seen of the others.
  for (size_t scope = block; scope <= (for_device ? device : block); ++scope) {
    fenced_for_all_[scope] = barrier_;
    for (const int lane : EachLane(lanes)) {
      for (uint32_t other = first; other < end; ++other)
        raise_to(threads_[other].fenced[scope], known_of(other, first + lane));
      threads_[first + lane].fenced[scope] = threads_[first + lane].own_fence = now_;
    }
  }
}

bool HappensBefore::release(uint32_t warp, LaneMask lanes) {
  if (!has_fence_) return false;
  ++now_;
  const std::array state{barrier_, fenced_for_all_[block], fenced_for_all_[device]};
  const bool only_this_warp = std::exchange(last_full_release_, state) == state;
  const uint32_t first = only_this_warp ? warp * warp_size : 0;
  const size_t end =
      only_this_warp ? std::min<size_t>(first + warp_size, threads_.size()) : threads_.size();
  const uint32_t releaser = warp * warp_size + std::countr_zero(lanes);
  for (uint32_t index = first; index < end; ++index) {
    Thread& thread = threads_[index];
    const bool releases = index / warp_size == warp && has_lane(lanes, index % warp_size);
    const Timestamp seen = releases ? now_ : known_of(index, releaser);
    for (const Scope scope : {block, device}) {
      raise_to(thread.published[scope],
               std::min(seen, std::max(thread.fenced[scope], fenced_for_all_[scope])));
    }
  }
  return true;
}

void HappensBefore::read_flag(uint64_t flag, uint32_t thread, bool acquires, bool is_block_scoped) {
  const auto found = flags_.find(flag);
  if (found == flags_.end()) return;
  const Flag& set = found->second;
  if ((is_block_scoped || set.is_block_scoped) && !is_in_this_block(set.stamp)) return;
  acquires ? learn(thread, set.stamp) : raise_to(threads_[thread].relaxed_flag, set.stamp);
}

void HappensBefore::acquire_by_fence(uint32_t warp, LaneMask lanes, bool for_device) {
  for (const int lane : EachLane(lanes)) {
    const uint32_t thread = warp * warp_size + lane;
    const Timestamp relaxed_flag = threads_[thread].relaxed_flag;
    if (for_device || is_in_this_block(relaxed_flag)) learn(thread, relaxed_flag);
  }
}

void HappensBefore::learn(uint32_t thread, Timestamp stamp) {
  raise_to(threads_[thread].acquired, stamp);
  raise_to(acquired_by_any_, stamp);
}

}  // namespace warpscope::sim
