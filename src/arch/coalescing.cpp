#include "arch/coalescing.h"

#include <algorithm>

namespace warpscope::arch {
namespace {

/// Calls `emit(Transaction)` for each aligned piece of `bytes` that the lanes of `group` touch.
template <class Emit>
void touched_pieces(const WarpAccess& access, LaneMask group, uint32_t bytes, Emit emit) {
  std::array<Transaction, warp_size> pieces;
  int count = 0;
  uint64_t highest = 0;
  for (const int lane : EachLane(group)) {
    const uint64_t start = access.address[lane] & ~uint64_t{bytes - 1};
    // Ascending addresses, which are the usual case, need no search.
    int piece = start > highest ? -1 : count - 1;
    while (piece >= 0 && pieces[piece].address != start) --piece;
    if (piece < 0) {
      piece = count++;
      pieces[piece] = {start, bytes, 0};
      highest = std::max(highest, start);
    }
    pieces[piece].lanes |= lane_bit(lane);
  }
  std::for_each_n(pieces.begin(), count, emit);
}

template <class Emit>
void in_order_half_warp(const WarpAccess& access, LaneMask half, Emit emit) {
  const uint32_t segment = 16 * access.width;
  const uint64_t start = access.address[std::countr_zero(half)] / segment * segment;
  bool in_order = access.width >= 4;
  for (const int lane : EachLane(half)) {
    in_order = in_order && access.address[lane] == start + lane % 16 * access.width;
  }
  if (!in_order) {
    for (const int lane : EachLane(half))
      touched_pieces(access, lane_bit(lane), sector_bytes, emit);
  } else if (segment <= line_bytes) {
    emit(Transaction{start, segment, half});
  } else {
    emit(Transaction{start, line_bytes, half & 0x00ff00ff});
    emit(Transaction{start + line_bytes, line_bytes, half & 0xff00ff00});
  }
}

/// Halves a segment for as long as the lanes use only one half of it.
Transaction shrunk(const WarpAccess& access, Transaction segment) {
  uint64_t differing = 0;
  const uint64_t first = access.address[std::countr_zero(segment.lanes)];
  for (const int lane : EachLane(segment.lanes)) differing |= access.address[lane] ^ first;
  while (segment.bytes > sector_bytes && differing < segment.bytes / 2) segment.bytes /= 2;
  segment.address = first / segment.bytes * segment.bytes;
  return segment;
}

template <class Emit>
void for_each_transaction(CoalescingRule rule, const WarpAccess& access, Emit emit) {
  switch (rule) {
    case CoalescingRule::in_order:
      for_each_group(access.lanes, 16,
                     [&](LaneMask half) { in_order_half_warp(access, half, emit); });
      break;
    case CoalescingRule::segments:
      for_each_group(access.lanes, 16, [&](LaneMask half) {
        touched_pieces(access, half, std::min(32 * access.width, line_bytes),
                       [&](const Transaction& segment) { emit(shrunk(access, segment)); });
      });
      break;
    case CoalescingRule::lines:
      // Stores bypass L1, and reach L2 in sectors.
      for_each_group(access.lanes, line_bytes / std::max(access.width, 4U), [&](LaneMask group) {
        touched_pieces(access, group, access.store ? sector_bytes : line_bytes, emit);
      });
      break;
    case CoalescingRule::sectors:
      touched_pieces(access, access.lanes, sector_bytes, emit);
      break;
  }
}

}  // namespace

std::vector<Transaction> coalesce(CoalescingRule rule, const WarpAccess& access) {
  std::vector<Transaction> transactions;
  for_each_transaction(rule, access, [&](const Transaction& one) { transactions.push_back(one); });
  return transactions;
}

uint32_t sectors_moved(CoalescingRule rule, const WarpAccess& access) {
  uint32_t bytes = 0;
  for_each_transaction(rule, access, [&](const Transaction& one) { bytes += one.bytes; });
  return bytes / sector_bytes;
}

uint32_t bytes_used(const WarpAccess& access) {
  uint32_t bytes = 0;
  touched_pieces(access, access.lanes, access.width,
                 [&](const Transaction& piece) { bytes += piece.bytes; });
  return bytes;
}

}  // namespace warpscope::arch
