#include "analysis/access_patterns.h"

#include <algorithm>
#include <cstring>

#include "analysis/block_analysis.h"

namespace warpscope {
namespace {

constexpr uint64_t most_sampled_instructions = 8000;
constexpr size_t largest_window = 128;

using ByThread = std::vector<std::optional<uint64_t>>;

/// The accesses of a block's threads to one array.
struct ArrayAccesses {
  uint64_t count = 0;
  uint64_t element_bytes = 1;
  /// Each thread's reads in order, up to one more than `largest_window`.
  std::vector<std::vector<uint64_t>> reads;
  ByThread first_writes;
  bool is_rewritten = false;  ///< Whether the array is written after it was read.
  bool has_atomics = false;
  ArrayPattern pattern;
};

bool is_atomic(sim::Channel channel) {
  return channel == sim::Channel::shared_atomic || channel == sim::Channel::global_atomic;
}

/// Returns the most common value, or 0 if there are no values.
int64_t usual(const std::vector<int64_t>& values) {
  std::map<int64_t, size_t> counts;
  for (const int64_t value : values) ++counts[value];
  if (counts.empty()) return 0;
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

int64_t usual_step(const ByThread& cells, size_t threads_on) {
  std::vector<int64_t> steps;
  for (size_t i = 0; i + threads_on < cells.size(); ++i) {
    if (cells[i] && cells[i + threads_on])
      steps.push_back(static_cast<int64_t>(*cells[i + threads_on] - *cells[i]));
  }
  return usual(steps);
}

std::vector<uint64_t> distinct(std::vector<uint64_t> cells) {
  std::ranges::sort(cells);
  cells.erase(std::ranges::unique(cells).begin(), cells.end());
  return cells;
}

uint64_t middle_of(const std::vector<uint64_t>& cells) {
  return (cells.front() + cells.back()) / 2;
}

std::vector<int64_t> offsets_of(const std::vector<uint64_t>& cells) {
  std::vector<int64_t> offsets;
  offsets.reserve(cells.size());
  for (const uint64_t cell : cells)
    offsets.push_back(static_cast<int64_t>(cell - middle_of(cells)));
  return offsets;
}

std::optional<Stencil> find_stencil(const ArrayAccesses& uses, Dim3 block) {
  Stencil stencil;
  size_t readers = 0;
  for (const std::vector<uint64_t>& reads : uses.reads) {
    if (uses.is_rewritten || reads.size() > largest_window) return std::nullopt;
    const std::vector<uint64_t>& cells = stencil.reads.emplace_back(distinct(reads));
    readers += cells.empty() ? 0 : 1;
    if (cells.size() > stencil.window.size()) stencil.window = offsets_of(cells);
  }
  if (stencil.window.size() < 3) return std::nullopt;
  ByThread centres(stencil.reads.size());
  std::optional<uint64_t> whole;  // A thread that reads the complete window.
  for (size_t thread = 0; thread < centres.size(); ++thread) {
    if (offsets_of(stencil.reads[thread]) != stencil.window) continue;
    centres[thread] = middle_of(stencil.reads[thread]);
    if (!stencil.interior.insert(*centres[thread]).second) return std::nullopt;
    whole = thread;
  }
  if (2 * stencil.interior.size() <= readers) return std::nullopt;

  const Dim3 known = block.index_of(*whole);
  const int64_t along_x = usual_step(centres, 1);
  const int64_t along_y = usual_step(centres, block.x);
  size_t all_reads = 0;
  for (size_t thread = 0; thread < centres.size(); ++thread) {
    const Dim3 index = block.index_of(thread);
    if (!stencil.reads[thread].empty() && !centres[thread]) {
      stencil.interior.insert(*centres[*whole] + (int64_t{index.x} - known.x) * along_x +
                              (int64_t{index.y} - known.y) * along_y);
    }
    stencil.halo.insert(stencil.reads[thread].begin(), stencil.reads[thread].end());
    all_reads += stencil.reads[thread].size();
  }
  // No cell is read by two threads, so this is no stencil.
  if (stencil.halo.size() == all_reads) return std::nullopt;
  std::erase_if(stencil.halo, [&](uint64_t cell) { return stencil.interior.contains(cell); });
  return stencil;
}

bool can_fold(const ArrayAccesses& uses, uint64_t columns) {
  return columns > 1 && columns < uses.count && uses.count % columns == 0;
}

/// Infers an array's row width. In a two-dimensional block, either one of the thread indices or the
/// loop steps from row to row.
uint64_t width_shown(const ArrayAccesses& uses, Dim3 block) {
  if (block.y == 1 || uses.has_atomics) return 0;
  for (const ByThread* const cells : {&uses.pattern.first_reads, &uses.first_writes}) {
    const int64_t along_x = std::abs(usual_step(*cells, 1));
    const int64_t along_y = std::abs(usual_step(*cells, block.x));
    for (const int64_t width : {std::max(along_x, along_y), std::abs(uses.pattern.step)}) {
      if (can_fold(uses, width)) return width;
    }
  }
  return 0;
}

class PatternFinder {
 public:
  explicit PatternFinder(const BlockAnalysis& analysis)
      : analysis_(analysis), block_(analysis.launch->block) {
    const auto add = [&](std::vector<ArrayAccesses>& list, uint64_t count, uint64_t bytes,
                         uint64_t columns) {
      list.push_back({count, bytes, std::vector<std::vector<uint64_t>>(block_.volume()),
                      ByThread(block_.volume())});
      list.back().pattern.columns = columns;
    };
    for (const Allocation& allocation : analysis.launch->allocations) {
      const Shape& shape = allocation.content.shape;
      add(allocations_, element_count(shape), bytes_of(allocation.content.type),
          shape.size() > 1 ? shape.back() : 0);
    }
    for (const Tile& tile : analysis.tiles)
      add(tiles_, tile.count, tile.element.bytes,
          tile.element.extents.size() > 1 || tile.columns < tile.count ? tile.columns : 0);
  }

  void note(const sim::TracedRequest& access) {
    const auto& [channel, lanes] = access.request;
    if (is_atomic(channel)) found_.atomics.try_emplace(access.warp, access);
    if (channel == sim::Channel::constant && lanes.width == sizeof(float))
      constants_read_.insert(static_cast<uint32_t>(lanes.address[std::countr_zero(lanes.lanes)]));
    if (channel == sim::Channel::constant || channel == sim::Channel::local) return;
    for (const int lane : EachLane(lanes.lanes)) note_lane(access, lane);
  }

  AccessPatterns finish(const sim::Tracer& end, bool multiplies) && {
    found_.multiplies = multiplies;
    for (std::vector<ArrayAccesses>* const list : {&allocations_, &tiles_}) {
      for (ArrayAccesses& uses : *list) sum_up(uses);
    }
    for (size_t tile = 0; tile < tiles_.size(); ++tile) fold_by_origins(end, tile);
    for (const std::vector<ArrayAccesses>* const list : {&allocations_, &tiles_}) {
      for (const ArrayAccesses& uses : *list) {
        if (uses.pattern.stencil && multiplies) find_mask(uses.pattern.stencil->window.size());
      }
    }
    for (ArrayAccesses& uses : allocations_) found_.allocations.push_back(std::move(uses.pattern));
    for (ArrayAccesses& uses : tiles_) found_.tiles.push_back(std::move(uses.pattern));
    return std::move(found_);
  }

 private:
  /// Returns the array and the element at an address. The array is null if the address is in none.
  std::pair<ArrayAccesses*, uint64_t> element_at(bool in_shared, uint64_t address) {
    if (const Tile* const tile = in_shared ? analysis_.tile_at(address) : nullptr)
      return {&tiles_[tile - analysis_.tiles.data()],
              (address - tile->offset) / tile->element.bytes};
    const auto allocation = in_shared ? std::nullopt : analysis_.loaded.allocation_at(address);
    if (!allocation) return {nullptr, 0};
    ArrayAccesses& uses = allocations_[*allocation];
    return {&uses, sim::offset_in_region(address) / uses.element_bytes};
  }

  void note_lane(const sim::TracedRequest& access, int lane) {
    const auto& [channel, lanes] = access.request;
    const auto [uses, index] = element_at(is_shared(channel), lanes.address[lane]);
    if (uses == nullptr) return;
    uses->has_atomics = uses->has_atomics || is_atomic(channel);
    ArrayPattern& pattern = uses->pattern;
    const size_t thread = access.warp * warp_size + lane;
    if (lanes.store) {
      uses->first_writes[thread] = uses->first_writes[thread].value_or(index);
      uses->is_rewritten = uses->is_rewritten || pattern.first_read_at < access.position;
    } else if (uses->reads[thread].size() <= largest_window) {
      uses->reads[thread].push_back(index);
      pattern.first_read_at = std::min(pattern.first_read_at, access.position);
    }
    const auto is_below = [&](int one) {
      return lanes.address[one] - lanes.address[0] == one * pattern.columns * uses->element_bytes;
    };
    if (lane == 0 && pattern.columns > 1 && (lanes.lanes & 15) == 15 && is_below(1) && is_below(3))
      pattern.column_requests.try_emplace(access.warp, access);
  }

  void sum_up(ArrayAccesses& uses) const {
    ArrayPattern& pattern = uses.pattern;
    std::vector<int64_t> steps;
    for (const std::vector<uint64_t>& reads : uses.reads) {
      pattern.first_reads.push_back(reads.empty() ? std::nullopt : std::optional(reads[0]));
      if (reads.size() > 1) steps.push_back(static_cast<int64_t>(reads[1] - reads[0]));
    }
    pattern.step = usual(steps);
    pattern.stencil = find_stencil(uses, block_);
    if (pattern.columns == 0) pattern.columns = width_shown(uses, block_);
  }

  /// Infers the row widths of a tile and of its source array. A row of the tile is a run of
  /// elements that were adjacent in global memory, and consecutive runs were one row apart there.
  void fold_by_origins(const sim::Tracer& end, size_t index) {
    const Tile& tile = analysis_.tiles[index];
    if (tile.element.bytes < 4) return;
    const auto origin = [&](uint64_t cell) {
      return end.shared_words()[(tile.offset + cell * tile.element.bytes) / 4].origin;
    };
    std::vector<int64_t> lengths;
    std::vector<int64_t> pitches;
    for (uint64_t first = 0, next = 1; next < tile.count; ++next) {
      if (origin(next) == origin(next - 1) + tile.element.bytes) continue;
      lengths.push_back(static_cast<int64_t>(next - first));
      pitches.push_back(static_cast<int64_t>(origin(next) - origin(first)) / tile.element.bytes);
      first = next;
    }
    if (!can_fold(tiles_[index], usual(lengths)) || usual(pitches) <= usual(lengths)) return;
    if (tiles_[index].pattern.columns == 0) tiles_[index].pattern.columns = usual(lengths);
    ArrayAccesses* const source = element_at(false, origin(0)).first;
    if (source != nullptr && source->pattern.columns == 0 && can_fold(*source, usual(pitches)))
      source->pattern.columns = usual(pitches);
  }

  /// Looks for a stencil's mask: a set of exactly `count` numbers that the block reads from
  /// constant memory or from one array.
  void find_mask(size_t count) {
    const auto& constants = analysis_.loaded.launch->constants;
    if (constants_read_.size() == count && constants &&
        *constants_read_.rbegin() + sizeof(float) <= constants->size()) {
      found_.mask.clear();
      for (const uint32_t offset : constants_read_)
        std::memcpy(&found_.mask.emplace_back(), &(*constants)[offset], sizeof(float));
    }
    for (size_t i = 0; i < allocations_.size() && found_.mask.empty(); ++i) {
      std::set<uint64_t> cells;
      for (const auto& reads : allocations_[i].reads) cells.insert(reads.begin(), reads.end());
      if (cells.size() != count) continue;
      const ArraySpec& weights = analysis_.launch->allocations[i].content;
      for (const uint64_t cell : cells)
        found_.mask.push_back(static_cast<float>(weights.value_at(cell)));
    }
  }

  const BlockAnalysis& analysis_;
  Dim3 block_;
  std::vector<ArrayAccesses> allocations_;
  std::vector<ArrayAccesses> tiles_;
  std::set<uint32_t> constants_read_;
  AccessPatterns found_;
};

}  // namespace

AccessPatterns find_patterns(const BlockAnalysis& analysis, const std::stop_token& stop) {
  PatternFinder finder(analysis);
  sim::Tracer block = analysis.trace.state_at(0);
  bool multiplies = false;
  while (block.position() < std::min(analysis.trace.length(), most_sampled_instructions)) {
    check_cancelled(stop);
    const sim::Event event = block.step();
    multiplies = multiplies || event.effect.multiplies;
    if (event.channel) finder.note({block.request(), block.position() - 1, event.line, event.warp});
  }
  return std::move(finder).finish(block, multiplies);
}

}  // namespace warpscope
