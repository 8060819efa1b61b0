#include "sim/check/races.h"

#include <algorithm>
#include <utility>

#include "sim/ops/combine.h"

namespace warpscope::sim {
namespace {

bool is_atomic(MarkKind kind) {
  return kind == MarkKind::atomic_read || kind == MarkKind::atomic_write;
}
bool is_plain(MarkKind kind) {
  return kind == MarkKind::read || kind == MarkKind::write || kind == MarkKind::async_write;
}

/// Volatile alone orders nothing, but it is how older code reads and sets the flags of atomics.
bool can_clash(MarkKind a, MarkKind b) {
  return is_plain(a) || is_plain(b) || (!is_atomic(a) && !is_atomic(b));
}

uint32_t stored_value(const Context& context, const Op& op, int lane, uint32_t offset,
                      uint32_t bytes) {
  const uint64_t element = context.value(op.source[1 + offset / op.element_bytes], lane);
  return extend(element >> (8 * (offset % op.element_bytes)), static_cast<int>(bytes), false);
}

}  // namespace

RaceFinder::RaceFinder(const DeviceLaunch& launch, HappensBefore& order,
                       const FlagSyncFinder& flag_syncs)
    : order_(order),
      flag_syncs_(flag_syncs),
      shared_bytes_(launch.shared_bytes()),
      shadow_(launch.shared_bytes()) {}

/// The shadow of shared memory is not cleared between groups, so the marks of earlier groups must
/// be ignored. Each block of the running group has a shadow of its own.
inline bool RaceFinder::is_set(const Mark& mark, uint64_t address) const {
  return is_in_shared(address) ? order_.is_in_this_group(mark.stamp) : mark.stamp != 0;
}

inline bool RaceFinder::is_unordered(const Mark& earlier, const Mark& later,
                                     uint64_t address) const {
  return is_set(earlier, address) &&
         (earlier.kind == MarkKind::async_write ||
          !order_.precedes(earlier.stamp, earlier.thread, later.thread));
}

void RaceFinder::add_race(const Mark& earlier, const Mark& later, uint64_t address,
                          bool is_out_of_scope) {
  const RaceScope scope = !order_.is_in_this_block(earlier.stamp) ? RaceScope::grid
                          : earlier.thread / warp_size != later.thread / warp_size
                              ? RaceScope::block
                              : RaceScope::warp;
  const auto [first, second] = std::minmax(earlier.line, later.line);
  const auto [entry, is_new] = races_.try_emplace({first, second, is_in_shared(address)});
  Race& example = entry->second;
  RaceFacts& facts = example.facts;
  if (scope == RaceScope::warp && first == second && !is_write(earlier.kind) &&
      earlier.step > previous_store_step_)
    facts.is_within_one_execution = true;
  // An example whose threads are close together would suggest a barrier that is too weak.
  if (!is_new && scope <= facts.scope) return;
  example.address = address;
  example.earlier = earlier;
  example.later = later;
  facts.scope = scope;
  facts.cause = is_out_of_scope ? RaceCause::block_scope
                : order_.lacks_only_acquire(earlier.stamp, earlier.thread, later.thread)
                    ? RaceCause::relaxed_flag
                    : RaceCause::unordered;
  const bool may_lack_fence = !is_atomic(earlier.kind) && !is_atomic(later.kind) &&
                              !order_.is_published(earlier.stamp, earlier.thread);
  facts.unfenced_flag_sync = may_lack_fence ? flag_syncs_.between(earlier, later) : std::nullopt;
}

inline void RaceFinder::compare(const Mark& earlier, const Mark& later, uint64_t address) {
  if (!is_unordered(earlier, later, address)) return;
  const bool is_out_of_scope =
      (earlier.is_block_scoped || later.is_block_scoped) && !order_.is_in_this_block(earlier.stamp);
  if (!is_out_of_scope && !can_clash(earlier.kind, later.kind)) return;
  // The atomic that sets a flag comes after its fence, but before whoever has read that flag.
  if (earlier.kind == MarkKind::atomic_write &&
      order_.has_seen_flag_after(earlier.stamp, later.thread))
    return;
  if (!is_write(earlier.kind) &&
      order_.have_exchanged_after(earlier.stamp, earlier.thread, later.thread))
    return;
  add_race(earlier, later, address, is_out_of_scope);
}

inline void RaceFinder::compare(const std::vector<RecentAccesses>& earlier, uint32_t cell,
                                const Mark& later, uint64_t address) {
  if (earlier.empty()) return;
  for (const Mark& one : earlier[cell]) compare(one, later, address);
}

inline void RaceFinder::remember(RecentAccesses& recent, const Mark& mark, uint64_t address) const {
  auto& [latest, furthest] = recent;
  const auto distance = [&](const Mark& other) {
    if (!order_.is_in_this_block(other.stamp)) return 2;
    return other.thread / warp_size != mark.thread / warp_size ? 1 : 0;
  };
  if (is_unordered(latest, mark, address) &&
      (distance(latest) >= distance(furthest) || !is_unordered(furthest, mark, address))) {
    furthest = latest;
  }
  latest = mark;
}

/// Copying a structure reads its padding too, so an element counts as set if any byte of it is.
inline void RaceFinder::check_set(const ShadowPage& page, uint64_t address, uint32_t bytes,
                                  const Mark& mark) {
  for (uint32_t cell = page.cell_of(address); cell <= page.cell_of(address + bytes - 1); ++cell) {
    if (!page.writes.empty() && is_set(page.writes[cell].mark, address)) return;
    if (!page.atomics.empty() && is_set(page.atomics[cell].front(), address)) return;
  }
  early_reads_.try_emplace(address, mark);
}

inline void RaceFinder::read(ShadowPage& page, uint64_t address, const Mark& mark) {
  const uint32_t cell = page.cell_of(address);
  if (!page.writes.empty()) {
    const LastWrite& last = page.writes[cell];
    const auto same_value_writers =
        last.has_several_writers ? same_value_writers_.find(address) : same_value_writers_.end();
    if (same_value_writers == same_value_writers_.end() || !same_value_writers->second[mark.thread])
      compare(last.mark, mark, address);
  }
  compare(page.atomics, cell, mark, address);
  compare(page.block_atomics, cell, mark, address);
  remember(page.at(page.reads, cell), mark, address);
}

int RaceFinder::line_of_own_read(const Context& context, const MemoryAccess& access) {
  for (const int lane : EachLane(access.lanes)) {
    const ShadowPage& page = shadow_.page_of(access.address(lane));
    if (page.reads.empty()) return 0;
    for (const Mark& read : page.reads[page.cell_of(access.address(lane))]) {
      if (read.thread == context.warp_index * warp_size + lane &&
          !order_.is_before_barrier(read.stamp))
        return read.line;
    }
  }
  return 0;
}

void RaceFinder::write(ShadowPage& page, uint64_t address, const Mark& mark, uint32_t value,
                       int read_on_line) {
  const uint32_t cell = page.cell_of(address);
  LastWrite& last = page.at(page.writes, cell);
  compare(page.atomics, cell, mark, address);
  // Threads that all write one value, as in `found = true`, leave the same result in any order.
  const bool is_concurrent = is_unordered(last.mark, mark, address);
  if (is_concurrent && read_on_line != 0 && last.mark.line == mark.line)
    updating_lines_.insert({read_on_line, mark.line});
  const bool agrees =
      last.value == value && is_set(last.mark, address) &&
      last.mark.kind != MarkKind::async_write &&
      (is_concurrent || (last.has_several_writers && !order_.is_before_barrier(last.mark.stamp)));
  if (agrees) {
    std::bitset<1024>& same_value_writers = same_value_writers_[address];
    if (!last.has_several_writers) same_value_writers.reset();
    if (order_.is_in_this_block(last.mark.stamp)) same_value_writers.set(last.mark.thread);
    same_value_writers.set(mark.thread);
  } else {
    if (last.value != value || mark.kind != MarkKind::async_write)
      compare(last.mark, mark, address);
    compare(page.reads, cell, mark, address);
    // A read that races with this write may race with later ones too, on other lines.
    for (Mark& read : page.reads.empty() ? std::span<Mark>() : std::span<Mark>(page.reads[cell])) {
      if (!is_unordered(read, mark, address)) read = {};
    }
    if (!page.atomics.empty()) page.atomics[cell] = {};
    if (!page.block_atomics.empty()) page.block_atomics[cell] = {};
  }
  last = {mark, value, agrees};
}

void RaceFinder::update(ShadowPage& page, uint64_t address, const Mark& mark, bool is_swap) {
  const uint32_t cell = page.cell_of(address);
  if (is_swap && !page.reads.empty()) {
    for (const Mark& read : page.reads[cell]) {
      if (read.thread == mark.thread && order_.is_in_this_block(read.stamp))
        cas_guess_lines_.insert(read.line);
    }
  }
  if (!page.writes.empty()) compare(page.writes[cell].mark, mark, address);
  compare(page.reads, cell, mark, address);
  const bool is_confined = mark.is_block_scoped && !is_in_shared(address);
  compare(is_confined ? page.atomics : page.block_atomics, cell, mark, address);
  remember(page.at(page.atomics, cell), mark, address);
  if (is_confined) remember(page.at(page.block_atomics, cell), mark, address);
}

void RaceFinder::note(const Context& context, const Op& op, const MemoryAccess& access, Mark mark) {
  const bool is_update = op.role == Role::atomic;
  const auto combination = static_cast<Combination>(op.mode);
  const bool needs_value =
      access.space == ptx::Space::shared &&
      (op.role == Role::load || (is_update && combination != Combination::exchange));
  const int read_on_line = op.role == Role::store ? line_of_own_read(context, access) : 0;
  if (op.role != Role::load)
    previous_store_step_ = std::exchange(
        store_steps_[static_cast<uint64_t>(mark.line) * warp_size + context.warp_index], mark.step);
  for (const int lane : EachLane(access.lanes)) {
    mark.thread = context.warp_index * warp_size + lane;
    const uint64_t start = access.address(lane);
    ShadowPage& page = shadow_.page_of(start);
    if (op.element_bytes < 1U << page.cell_shift) {
      page.narrow_to(op.element_bytes);
      work_of_narrowing_ += 2 * ShadowPage::bytes / op.element_bytes;
    }
    for (uint32_t offset = 0; needs_value && offset < access.width; offset += op.element_bytes)
      check_set(page, start + offset, op.element_bytes, mark);

    const uint32_t cell_bytes = 1U << page.cell_shift;
    for (uint32_t offset = 0; offset < access.width; offset += cell_bytes) {
      const uint64_t address = start + offset;
      if (!is_write(mark.kind)) {
        read(page, address, mark);
        continue;
      }
      if (mark.kind == MarkKind::atomic_write) {
        update(page, address, mark, is_update && combination == Combination::compare_and_swap);
        if (is_update) continue;
      } else {
        write(page, address, mark, stored_value(context, op, lane, offset, cell_bytes),
              read_on_line);
      }
      const auto early = early_reads_.find(address);
      if (early != early_reads_.end() && is_unordered(early->second, mark, address))
        early_reads_.erase(early);
    }
  }
}

void RaceFinder::complete(const AsyncOperation& operation, LaneMask lanes, AsyncCompletion how) {
  for (const int lane : EachLane(lanes)) {
    const uint64_t address = operation.address.word[lane];
    // An invalid access has been reported, and has left no marks.
    if (address + operation.bytes > shared_bytes_ || address % operation.bytes != 0) continue;
    ShadowPage& page = shadow_.page_of(address);
    for (uint32_t cell = page.cell_of(address); cell <= page.cell_of(address + operation.bytes - 1);
         ++cell) {
      Mark& mark = page.at(page.writes, cell).mark;
      if (mark.kind != MarkKind::async_write || mark.thread != operation.warp * warp_size + lane)
        continue;
      mark.kind = MarkKind::write;
      // After a wait, the write counts as made now. A barrier object has already published the
      // write with its old timestamp.
      if (how == AsyncCompletion::by_wait) mark.stamp = order_.now();
    }
  }
}

void RaceFinder::end_block(bool is_complete, bool has_lost_stores) {
  for (const auto& [address, read] : early_reads_) {
    if (!has_lost_stores && (is_complete || order_.is_before_barrier(read.stamp)))
      unset_reads_.try_emplace(read.line, UnsetRead{address, read});
  }
  early_reads_.clear();
  same_value_writers_.clear();
  store_steps_.clear();
}

std::vector<RaceFinder::Race> RaceFinder::races() const {
  const auto is_guess = [&](const Mark& read, const Mark& other) {
    return !is_write(read.kind) && is_atomic(other.kind) && cas_guess_lines_.contains(read.line);
  };
  std::vector<Race> races;
  for (const auto& [lines, race] : races_) {
    if (is_guess(race.earlier, race.later) || is_guess(race.later, race.earlier)) continue;
    races.push_back(race);
    if (race.facts.cause == RaceCause::unordered && updating_lines_.contains(race.earlier.line) &&
        updating_lines_.contains(race.later.line))
      races.back().facts.cause = RaceCause::update;
  }
  return races;
}

}  // namespace warpscope::sim
