#include "model/time/working_set.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "arch/coalescing.h"

namespace warpscope::model {
namespace {

constexpr std::array sides{&Dim3::x, &Dim3::y, &Dim3::z};

using Strides = std::array<int64_t, 3>;
/// Ranges of addresses, which are sorted and do not touch each other.
using Intervals = std::vector<std::pair<int64_t, int64_t>>;

void join_touching(Intervals& intervals) {
  size_t count = 0;
  for (const auto& next : intervals) {
    if (count > 0 && next.first <= intervals[count - 1].second) {
      intervals[count - 1].second = std::max(intervals[count - 1].second, next.second);
    } else {
      intervals[count++] = next;
    }
  }
  intervals.resize(count);
}

Intervals united(const Intervals& one, const Intervals& other) {
  Intervals both(one.size() + other.size());
  std::ranges::merge(one, other, both.begin());
  join_touching(both);
  return both;
}

double bytes_in(const Intervals& intervals, int64_t granule) {
  int64_t granules = 0;
  int64_t counted_to = 0;
  for (const auto& [begin, end] : intervals) {
    const int64_t last = (end + granule - 1) / granule;
    granules += last - std::max(begin / granule, counted_to);
    counted_to = last;
  }
  return static_cast<double>(granules * granule);
}

Intervals touched_by(const BlockRecord& block, const std::vector<bool>& by_site) {
  std::unordered_map<uint64_t, uint32_t> sectors_by_line;
  for (const WarpTrace& warp : block.warps) {
    for (const Request& request : warp.requests) {
      if (!by_site[request.site]) continue;
      for (const LineTouch touch :
           std::span(block.lines).subspan(request.first_line, request.line_count))
        sectors_by_line[touch.line] |= touch.sectors;
    }
  }
  Intervals intervals;
  for (const auto& [line, sectors] : sectors_by_line) {
    for (const int sector : EachLane(sectors)) {
      const auto begin =
          static_cast<int64_t>(line * arch::line_bytes + sector * arch::sector_bytes);
      intervals.emplace_back(begin, begin + arch::sector_bytes);
    }
  }
  std::ranges::sort(intervals);
  join_touching(intervals);
  return intervals;
}

std::span<const uint64_t> addresses_at(const BlockRecord& block, uint32_t site) {
  return site < block.sites.size() ? std::span(block.sites[site].first_addresses)
                                   : std::span<const uint64_t>();
}

/// Returns how far a site's addresses move from one block to the next along each axis. Returns
/// nothing unless those strides explain most of the sampled blocks.
std::optional<Strides> strides_of(const Samples& samples, uint32_t site) {
  const auto own = addresses_at(samples.middle(), site);
  if (own.empty()) return std::nullopt;
  Strides strides{};
  for (size_t side = 0; side < 3; ++side) {
    if (samples.neighbours[side] == nullptr) continue;
    const auto next = addresses_at(*samples.neighbours[side], site);
    if (next.empty()) return std::nullopt;
    strides[side] = static_cast<int64_t>(next.front() - own.front());
  }
  int votes = 0;
  for (const BlockRecord& block : samples.blocks) {
    const auto theirs = addresses_at(block, site);
    if (theirs.empty()) continue;
    uint64_t shift = 0;
    for (size_t side = 0; side < 3; ++side) {
      shift += static_cast<uint64_t>(strides[side]) *
               (uint64_t{block.index.*sides[side]} - samples.middle().index.*sides[side]);
    }
    bool agrees = true;
    for (size_t i = 0; i < std::min(own.size(), theirs.size()); ++i)
      agrees = agrees && theirs[i] == own[i] + shift;
    votes += agrees ? 1 : -1;
  }
  return votes > 0 ? std::optional(strides) : std::nullopt;
}

/// Adds the working set of accesses that move by fixed strides from block to block.
void add_regular(Intervals intervals, Strides strides, Dim3 grid, int64_t granule, double factor,
                 std::vector<double>& bytes) {
  // Beyond this many intervals, further blocks are assumed not to overlap.
  constexpr size_t most_intervals = 1 << 15;
  double latest = bytes_in(intervals, granule);
  auto point = bytes.begin();
  *point++ += factor * latest;
  for (size_t side = 0; side < 3; ++side) {
    const int64_t length = grid.*sides[side];
    for (int64_t blocks = 1; blocks < length;) {
      const int64_t more = std::min(blocks, length - blocks);
      if (strides[side] != 0 && intervals.size() <= most_intervals) {
        Intervals moved = intervals;
        for (auto& [begin, end] : moved) {
          begin += more * std::abs(strides[side]);
          end += more * std::abs(strides[side]);
        }
        intervals = united(intervals, moved);
        latest = bytes_in(intervals, granule);
      } else if (strides[side] != 0) {
        latest *= 1 + static_cast<double>(more) / static_cast<double>(blocks);
      }
      blocks += more;
      *point++ += factor * latest;
    }
  }
}

/// Adds the working set of accesses without fixed strides, and returns how many of its bytes are
/// scattered.
double add_irregular(const Samples& samples, const std::vector<bool>& by_site, int64_t granule,
                     WorkingSet& working_set) {
  const std::set<const BlockRecord*> distinct(samples.spread.begin(), samples.spread.end());
  Intervals pooled;
  double drawn = 0;
  double of_a_block = 0;
  double runs = 0;
  for (const BlockRecord* const block : distinct) {
    const Intervals own = touched_by(*block, by_site);
    drawn += bytes_in(own, granule);
    of_a_block += bytes_in(own, granule) / block->progress / static_cast<double>(distinct.size());
    runs += static_cast<double>(own.size());
    pooled = united(pooled, own);
  }
  if (pooled.empty()) return 0;
  // If the sampled blocks touched some of the same addresses, the size of that overlap reveals how
  // large the range is from which the addresses are drawn.
  double range = bytes_in({{pooled.front().first, pooled.back().second}}, granule);
  const double found = bytes_in(pooled, granule);
  const bool have_met = found < 0.98 * drawn;
  while (have_met && range > found && range * -std::expm1(-drawn / range) > found) range *= 0.97;
  const bool is_scattered = drawn / runs <= 2.0 * arch::line_bytes;
  double last = 0;
  for (size_t i = 0; i < working_set.blocks().size(); ++i) {
    const double apart = working_set.blocks()[i] * of_a_block;
    last = is_scattered || have_met ? range * -std::expm1(-apart / range) : apart;
    working_set.bytes()[i] += last;
  }
  return is_scattered ? last : 0;
}

}  // namespace

std::vector<double> WorkingSet::block_counts(Dim3 grid) {
  std::vector<double> counts{1};
  for (const auto side : sides) {
    const double before = counts.back();
    for (uint64_t blocks = 1; blocks < grid.*side;) {
      blocks = std::min<uint64_t>(2 * blocks, grid.*side);
      counts.push_back(before * static_cast<double>(blocks));
    }
  }
  return counts;
}

size_t WorkingSet::segment(double blocks) const {
  return std::clamp<size_t>(std::ranges::upper_bound(blocks_, blocks) - blocks_.begin(), 1,
                            blocks_.size() - 1);
}

double WorkingSet::slope(double blocks) const {
  if (blocks_.size() == 1) return 0;
  const size_t end = segment(blocks);
  return (bytes_[end] - bytes_[end - 1]) / (blocks_[end] - blocks_[end - 1]);
}

double WorkingSet::at(double blocks) const {
  if (blocks >= blocks_.back()) return whole();
  const size_t end = segment(blocks);
  return bytes_[end - 1] + (blocks - blocks_[end - 1]) * slope(blocks);
}

double WorkingSet::blocks_within(double bytes) const {
  const size_t end = std::ranges::upper_bound(bytes_, bytes) - bytes_.begin();
  if (end == 0) return 0;
  if (end == bytes_.size()) return blocks_.back();
  return blocks_[end - 1] + (bytes - bytes_[end - 1]) / slope(blocks_[end - 1]);
}

AllocationUse use_of(const SampledLaunch& sampled, const Samples& samples, uint32_t region,
                     bool of_loads, uint64_t granule) {
  const Dim3 grid = sampled.part.size;
  std::map<std::optional<Strides>, std::vector<bool>> groups;
  for (uint32_t number = 0; number < sampled.sites.size(); ++number) {
    const Site& site = sampled.sites[number];
    if (site.region != region || site.role == (of_loads ? sim::Role::store : sim::Role::load))
      continue;
    std::vector<bool>& group = groups[strides_of(samples, number)];
    group.resize(sampled.sites.size());
    group[number] = true;
  }
  AllocationUse use{WorkingSet(grid)};
  double scattered = 0;
  for (const auto& [strides, by_site] : groups) {
    if (strides) {
      add_regular(touched_by(samples.middle(), by_site), *strides, grid,
                  static_cast<int64_t>(granule), 1 / samples.middle().progress,
                  use.working_set.bytes());
    } else {
      scattered = add_irregular(samples, by_site, static_cast<int64_t>(granule), use.working_set);
    }
  }
  use.scattered_share = scattered / std::max(use.working_set.whole(), 1.0);
  const auto size = static_cast<double>(round_up(sampled.memory.buffer_in(region)->bytes, granule));
  for (double& bytes : use.working_set.bytes()) bytes = std::min(bytes, size);
  return use;
}

}  // namespace warpscope::model
