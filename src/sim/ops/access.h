#pragma once

#include <algorithm>

#include "arch/banks.h"
#include "arch/coalescing.h"
#include "arch/finding.h"
#include "sim/memory_access.h"
#include "sim/observer.h"
#include "sim/ops/lanewise.h"

/// From the lanes' addresses to checked bytes: what loads, stores and atomics have in common.
namespace warpscope::sim {

/// The bytes of the memory that an access goes to.
struct Span {
  uint8_t* bytes;  ///< Null for a virtual buffer.
  uint64_t size;
};

struct Bounds {
  uint64_t begin;
  uint64_t end;
};

constexpr int widest_access = 32;

/// Room for the part of a virtual buffer that one access touches.
using StagingBuffer = std::array<uint8_t, widest_access * warp_size>;

// The rare and the large parts are not inline, which keeps the handlers small.
ptx::Space space_of_generic(uint32_t high);
Span other_span(const Context& context, const Op& op, const MemoryAccess& access);
/// The part of its memory that the access may touch, given that the memory has `size` bytes.
Bounds array_bounds(const Context& context, const MemoryAccess& access, uint64_t size);
/// Classifies an access outside its bounds by its resolved address.
FindingKind kind_of_invalid_access(const GlobalMemory& global, uint64_t address);
Message advice_for_invalid_access(FindingKind kind);
Finding finding_about(const Context& context, const Op& op, const BadAccess& bad);
/// Faults, unless an observer lets the run continue. The invalid lanes then leave the access.
void refuse_bad_lanes(const Context& context, const Op& op, MemoryAccess& access, Bounds bounds);
void count_exactly(const Context& context, Channel channel, const MemoryAccess& access);
void report_request(const Context& context, Channel channel, const MemoryAccess& access);
Row stage_in(const Context& context, const Op& op, const MemoryAccess& access,
             StagingBuffer& stage);
void stage_out(const Context& context, const MemoryAccess& access, const Row& offsets,
               const StagingBuffer& stage);

/// The access of the first of `lanes`, together with the other lanes that go to the same memory.
inline MemoryAccess next_access(const Context& context, const Op& op, LaneMask lanes) {
  MemoryAccess access;
  access.width = op.element_bytes * op.count;
  access.space = op.space;
  access.high = 0;
  access.array = 0;
  const Row* const base = context.rows(op.source[0]);
  const uint32_t step =
      static_cast<uint32_t>(op.offset) + (op.in_frame ? context.first_local_byte : 0);
  for (int lane = 0; lane < warp_size; ++lane) access.low.word[lane] = base[0].word[lane] + step;

  const int first = std::countr_zero(lanes);
  if (op.space == ptx::Space::generic || op.space == ptx::Space::global) {
    const uint32_t high = base[1].word[first] + (access.low.word[first] < step ? 1 : 0);
    LaneMask alike = 0;
    for (int lane = 0; lane < warp_size; ++lane) {
      const uint32_t own = base[1].word[lane] + (access.low.word[lane] < step ? 1 : 0);
      alike |= lane_bits.word[lane] & (own == high ? ~0U : 0U);
    }
    lanes &= alike;
    access.high = high + static_cast<uint32_t>(op.offset >> 32);
    if (op.space == ptx::Space::generic) access.space = space_of_generic(access.high);
    if (access.space != ptx::Space::global) {
      access.array = array_number(region_of(uint64_t{access.high} << 32));
      access.high = 0;
    } else {
      access.high = context.global.resolved_high(access.high);
    }
  }
  access.lanes = lanes;
  if (lanes != all_lanes) {
    Row repeated;
    repeated.word.fill(access.low.word[first]);
    commit(access.low, repeated, ~lanes);
  }
  return access;
}

/// Finds the memory of the access, and faults unless every lane lies inside it and is aligned.
inline Span check(const Context& context, const Op& op, MemoryAccess& access) {
  uint32_t least = ~0U;
  uint32_t most = 0;
  uint32_t any_bits = 0;
  for (const uint32_t low : access.low.word) {
    least = std::min(least, low);
    most = std::max(most, low);
    any_bits |= low;
  }
  access.least = least;
  access.most = most;
  const Span span = access.space == ptx::Space::shared
                        ? Span{context.shared.data(), context.shared.size()}
                        : other_span(context, op, access);
  const Bounds bounds =
      access.array == 0 ? Bounds{0, span.size} : array_bounds(context, access, span.size);
  if (least < bounds.begin || uint64_t{most} + access.width > bounds.end ||
      (any_bits & (access.width - 1)) != 0) {
    refuse_bad_lanes(context, op, access, bounds);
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
inline void count(const Context& context, const Op& op, const MemoryAccess& access) {
  const Channel channel = channel_of(op, access.space);
  Traffic& traffic = (*context.outputs.counters)[channel];
  const uint32_t lanes = std::popcount(access.lanes);
  ++traffic.requests;
  traffic.lanes += lanes;
  traffic.bytes += lanes * access.width;
  if (context.outputs.request != nullptr) report_request(context, channel, access);

  const uint32_t first_sector = access.least / arch::sector_bytes;
  if (is_shared(channel) && context.banks != arch::BankRule::sixteen && access.width <= 4 &&
      access.most / arch::bank_bytes - access.least / arch::bank_bytes < 32) {
    ++traffic.cost;
  } else if (is_global(channel) && context.coalescing == arch::CoalescingRule::sectors &&
             access.most / arch::sector_bytes - first_sector < 32) {
    uint32_t touched = 0;
    for (const uint32_t low : access.low.word)
      touched |= 1U << (low / arch::sector_bytes - first_sector);
    const uint32_t sectors = std::popcount(touched);
    traffic.cost += sectors;
    traffic.excess +=
        sectors - std::min<uint32_t>(sectors, ceil_div(lanes * access.width, arch::sector_bytes));
  } else if (is_shared(channel) || is_global(channel)) {
    count_exactly(context, channel, access);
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
    MemoryAccess access = next_access(context, op, lanes);
    lanes &= ~access.lanes;
    Span span = check(context, op, access);
    if (access.lanes == 0) continue;
    if (op.counted && context.launch.counts_traffic) count(context, op, access);
    if (Observer* const observer = context.outputs.observer) {
      if (access.space == ptx::Space::global || access.space == ptx::Space::shared)
        observer->on_memory_access(context, op, access);
      if (access.space == ptx::Space::local) observer->on_local_access(context, op, access);
    }
    const Row* offsets = &access.low;
    Row own_offsets;
    StagingBuffer stage;
    const bool staged = span.bytes == nullptr;
    if (staged) {
      own_offsets = stage_in(context, op, access, stage);
      offsets = &own_offsets;
      span.bytes = stage.data();
    } else if (access.space == ptx::Space::local) {
      for (int lane = 0; lane < warp_size; ++lane)
        own_offsets.word[lane] = local_index(access.low.word[lane], lane);
      offsets = &own_offsets;
    }
    move(span.bytes, *offsets, access.lanes);
    if (staged && op.role != Role::load) stage_out(context, access, own_offsets, stage);
  }
}

}  // namespace warpscope::sim
