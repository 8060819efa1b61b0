#pragma once

#include "sim/ops/access.h"

/// In most accesses, each half of a warp has one address or a run of neighbouring ones. Bounds and
/// cost then follow from two addresses, and the bytes move together.
namespace warpscope::sim {

constexpr int half_warp = warp_size / 2;

struct Runs {
  std::array<uint8_t*, 2> start;  ///< The first byte of each half-warp.
  uint32_t stride;                ///< Either 0 or the width of the access.
};

/// Whether each half-warp's addresses go up by `stride`, and all have the same high word.
inline bool has_runs(const Row* base, uint32_t stride, bool is_global) {
  uint32_t differences = 0;
  for (uint32_t lane = 0; lane < half_warp; ++lane) {
    differences |= (base->word[lane] - base->word[0] - stride * lane) |
                   (base->word[half_warp + lane] - base->word[half_warp] - stride * lane);
  }
  if (is_global) {
    for (const uint32_t high : base[1].word) differences |= high ^ base[1].word[0];
  }
  return differences == 0;
}

inline void count_sectors_of_runs(Traffic& traffic, const MemoryAccess& access, uint32_t stride) {
  const uint32_t length = stride * (half_warp - 1);
  const auto sector = [](uint32_t low) { return low / arch::sector_bytes; };
  const uint32_t end_of_first = sector(access.least + length) + 1;
  const uint32_t sectors = end_of_first - sector(access.least) + sector(access.most) + 1 -
                           std::max(sector(access.most - length), end_of_first);
  ++traffic.requests;
  traffic.lanes += warp_size;
  traffic.bytes += warp_size * access.width;
  traffic.cost += sectors;
  traffic.excess += sectors - std::min(sectors, warp_size * access.width / arch::sector_bytes);
}

/// Checks and counts an access that consists of runs, and tells the observer. Returns false for any
/// other access and for an invalid one, having done nothing that access_memory would not do again.
inline bool find_runs(Context& context, const Op& op, LaneMask lanes, Runs& runs) {
  using ptx::Space;
  if (lanes != all_lanes || op.space == Space::generic || op.space == Space::local || op.polls)
    return false;
  const Row* const base = context.rows(op.source[0]);
  const bool is_global = op.space == Space::global;
  MemoryAccess access;
  access.width = op.element_bytes * op.count;
  runs.stride = base->word[1] - base->word[0];
  if ((runs.stride != 0 && runs.stride != access.width) || !has_runs(base, runs.stride, is_global))
    return false;

  const auto step = static_cast<uint32_t>(op.offset);
  const auto [lower, upper] = std::minmax(base->word[0], base->word[half_warp]);
  const uint64_t least = uint64_t{lower} + step;
  const uint64_t last = uint64_t{upper} + runs.stride * (half_warp - 1);
  if (last > UINT32_MAX || (last + step) >> 32 != least >> 32) return false;
  access.least = static_cast<uint32_t>(least);
  access.most = static_cast<uint32_t>(last + step);
  access.high =
      is_global ? context.global.resolved_high(base[1].word[0] + (least >> 32) + (op.offset >> 32))
                : 0;
  access.lanes = all_lanes;
  access.space = op.space;
  access.array = 0;
  const Span span = op.space == Space::shared ? Span{context.shared.data(), context.shared.size()}
                                              : other_span(context, op, access);
  if (span.bytes == nullptr || uint64_t{access.most} + access.width > span.size ||
      ((access.least | access.most) & (access.width - 1)) != 0) {
    return false;
  }

  for (int lane = 0; lane < warp_size; ++lane) access.low.word[lane] = base->word[lane] + step;
  if (op.counted && context.launch.counts_traffic) {
    if (is_global && context.coalescing == arch::CoalescingRule::sectors &&
        context.outputs.request == nullptr)
      count_sectors_of_runs((*context.outputs.counters)[channel_of(op, op.space)], access,
                            runs.stride);
    else
      count(context, op, access);
  }
  if (context.outputs.observer != nullptr && (is_global || op.space == Space::shared))
    context.outputs.observer->on_memory_access(context, op, access);
  runs.start = {span.bytes + (base->word[0] + step), span.bytes + (base->word[half_warp] + step)};
  return true;
}

}  // namespace warpscope::sim
