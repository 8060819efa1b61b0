#pragma once

#include <algorithm>

#include "arch/banks.h"
#include "arch/coalescing.h"
#include "arch/finding.h"
#include "sim/group.h"
#include "sim/observer.h"
#include "sim/ops/lanewise.h"

/// From the lanes' addresses to checked bytes: what loads, stores and atomics have in common.
namespace warpscope::sim {

struct Span {
  uint8_t* bytes;  ///< null for a virtual buffer
  uint64_t size;
};

struct Bounds {
  uint64_t begin;
  uint64_t end;
};

constexpr int widest_access = 32;

/// Room for the part of a virtual buffer that one access touches.
using Stage = std::array<uint8_t, widest_access * warp_size>;

// The rare and the large parts, kept out of the handlers.
ptx::Space space_of_generic(uint32_t high);
Span other_span(const Context& context, const Op& op, const Group& group);
/// The part of its memory that the group may touch, given that the memory has `size` bytes.
Bounds array_bounds(const Context& context, const Group& group, uint64_t size);
/// Of an access outside its bounds, at a resolved address.
FindingKind kind_of_stray(const GlobalMemory& global, uint64_t address);
Message remedy_for_stray(FindingKind kind);
Finding finding_about(const Context& context, const Op& op, const BadAccess& bad);
/// Faults, unless an observer lets the run go on: the bad lanes then leave the group.
void refuse_bad_lanes(const Context& context, const Op& op, Group& group, Bounds bounds);
void count_exactly(const Context& context, Channel channel, const Group& group);
void report_request(const Context& context, Channel channel, const Group& group);
Row stage_in(const Context& context, const Op& op, const Group& group, Stage& stage);
void stage_out(const Context& context, const Group& group, const Row& offsets, const Stage& stage);

/// Takes the first group out of `lanes`.
inline Group next_group(const Context& context, const Op& op, LaneMask lanes) {
  Group group;
  group.width = op.element_bytes * op.count;
  group.space = op.space;
  group.high = 0;
  group.array = 0;
  const Row* const base = context.rows(op.source[0]);
  const uint32_t step =
      static_cast<uint32_t>(op.offset) + (op.in_frame ? context.first_local_byte : 0);
  for (int lane = 0; lane < warp_size; ++lane) group.low.word[lane] = base[0].word[lane] + step;

  const int first = std::countr_zero(lanes);
  if (op.space == ptx::Space::generic || op.space == ptx::Space::global) {
    const uint32_t high = base[1].word[first] + (group.low.word[first] < step ? 1 : 0);
    LaneMask alike = 0;
    for (int lane = 0; lane < warp_size; ++lane) {
      const uint32_t own = base[1].word[lane] + (group.low.word[lane] < step ? 1 : 0);
      alike |= lane_bits.word[lane] & (own == high ? ~0U : 0U);
    }
    lanes &= alike;
    group.high = high + static_cast<uint32_t>(op.offset >> 32);
    if (op.space == ptx::Space::generic) group.space = space_of_generic(group.high);
    if (group.space != ptx::Space::global) {
      group.array = array_number(region_of(uint64_t{group.high} << 32));
      group.high = 0;
    } else {
      group.high = context.global.resolved_high(group.high);
    }
  }
  group.lanes = lanes;
  if (lanes != all_lanes) {
    Row repeated;
    repeated.word.fill(group.low.word[first]);
    commit(group.low, repeated, ~lanes);
  }
  return group;
}

/// Finds the group's memory, and faults unless every lane lies inside it and is aligned.
inline Span check(const Context& context, const Op& op, Group& group) {
  uint32_t least = ~0U;
  uint32_t most = 0;
  uint32_t any_bits = 0;
  for (const uint32_t low : group.low.word) {
    least = std::min(least, low);
    most = std::max(most, low);
    any_bits |= low;
  }
  group.least = least;
  group.most = most;
  const Span span = group.space == ptx::Space::shared
                        ? Span{context.shared.data(), context.shared.size()}
                        : other_span(context, op, group);
  const Bounds bounds =
      group.array == 0 ? Bounds{0, span.size} : array_bounds(context, group, span.size);
  if (least < bounds.begin || uint64_t{most} + group.width > bounds.end ||
      (any_bits & (group.width - 1)) != 0) {
    refuse_bad_lanes(context, op, group, bounds);
  }
  return span;
}

inline Channel channel_of(const Op& op, ptx::Space space) {
  if (space == ptx::Space::local) return Channel::local;
  if (space != ptx::Space::global && space != ptx::Space::shared) return Channel::constant;
  const Channel loads = space == ptx::Space::global ? Channel::global_load : Channel::shared_load;
  return static_cast<Channel>(static_cast<int>(loads) + static_cast<int>(op.role) -
                              static_cast<int>(Role::load));
}

/// Most accesses are compact, and their cost then follows from the range that check() found.
inline void count(const Context& context, const Op& op, const Group& group) {
  const Channel channel = channel_of(op, group.space);
  Traffic& traffic = (*context.outputs.counters)[channel];
  const uint32_t lanes = std::popcount(group.lanes);
  ++traffic.requests;
  traffic.lanes += lanes;
  traffic.bytes += lanes * group.width;
  if (context.outputs.request != nullptr) report_request(context, channel, group);

  const uint32_t first_sector = group.least / arch::sector_bytes;
  if (is_shared(channel) && context.banks != arch::BankRule::sixteen && group.width <= 4 &&
      group.most / arch::bank_bytes - group.least / arch::bank_bytes < 32) {
    ++traffic.cost;
  } else if (is_global(channel) && context.coalescing == arch::CoalescingRule::sectors &&
             group.most / arch::sector_bytes - first_sector < 32) {
    uint32_t touched = 0;
    for (const uint32_t low : group.low.word)
      touched |= 1U << (low / arch::sector_bytes - first_sector);
    const uint32_t sectors = std::popcount(touched);
    traffic.cost += sectors;
    traffic.excess +=
        sectors - std::min<uint32_t>(sectors, ceil_div(lanes * group.width, arch::sector_bytes));
  } else if (is_shared(channel) || is_global(channel)) {
    count_exactly(context, channel, group);
  }
}

// The handlers of plain loads and stores, for instructions that are made of such.
Handler word_loader(const Decoder& decoder);
void load_extending(Context& context, const Op& op, LaneMask active);
Handler storer(const Decoder& decoder);

/// Calls `move(bytes, offsets, lanes)`, where each of `lanes` may use `bytes + offsets[lane]`.
template <class Move>
void access_memory(Context& context, const Op& op, LaneMask lanes, Move move) {
  if (op.polls) ++context.warp.polls;
  while (lanes != 0) {
    Group group = next_group(context, op, lanes);
    lanes &= ~group.lanes;
    Span span = check(context, op, group);
    if (group.lanes == 0) continue;
    if (op.counted && context.launch.counts_traffic) count(context, op, group);
    if (Observer* const observer = context.outputs.observer) {
      if (group.space == ptx::Space::global || group.space == ptx::Space::shared)
        observer->accesses(context, op, group);
      if (group.space == ptx::Space::local) observer->accesses_local(context, op, group);
    }
    const Row* offsets = &group.low;
    Row own_offsets;
    Stage stage;
    const bool staged = span.bytes == nullptr;
    if (staged) {
      own_offsets = stage_in(context, op, group, stage);
      offsets = &own_offsets;
      span.bytes = stage.data();
    } else if (group.space == ptx::Space::local) {
      for (int lane = 0; lane < warp_size; ++lane)
        own_offsets.word[lane] = local_index(group.low.word[lane], lane);
      offsets = &own_offsets;
    }
    move(span.bytes, *offsets, group.lanes);
    if (staged && op.role != Role::load) stage_out(context, group, own_offsets, stage);
  }
}

}  // namespace warpscope::sim
