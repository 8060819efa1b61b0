#include "analysis/check/grid_coverage.h"

#include <algorithm>

#include "launch/loaded_launch.h"
#include "sim/block_group.h"

namespace warpscope {
namespace {

/// The range of global addresses that one instruction accesses in one block.
struct AddressRange {
  uint64_t first = UINT64_MAX;
  uint64_t last = 0;  ///< The address of the last element.
  int line = 0;
  bool is_bad = false;

  bool operator==(const AddressRange&) const = default;
};

class BlockRanges : public sim::Observer {
 public:
  void on_memory_access(const sim::Context& context, const sim::Op& op,
                        const sim::MemoryAccess& access) override {
    if (access.space != ptx::Space::global) return;
    const uint64_t high = uint64_t{access.high} << 32;
    AddressRange& range = by_pc[op.pc];
    range.first = std::min(range.first, high | access.least);
    range.last = std::max(range.last, (high | access.most) + access.width - op.element_bytes);
    range.line = context.line_of(op);
    for (const uint64_t address : wanted) {
      if ((op.role != sim::Role::load) != wants_writes) break;
      for (const int lane : EachLane(access.lanes))
        has_wanted = has_wanted || address - access.address(lane) < access.width;
    }
  }
  bool on_bad_access(const sim::Context& /*context*/, const sim::Op& op,
                     const sim::BadAccess& bad) override {
    by_pc[op.pc].is_bad = true;
    is_unguarded =
        is_unguarded || op.role == sim::Role::load || bad.access.space != ptx::Space::global;
    return true;
  }

  std::map<uint32_t, AddressRange> by_pc;
  /// Whether the block reads outside an array, so no bounds check protects it.
  bool is_unguarded = false;
  std::vector<uint64_t> wanted;
  bool wants_writes = false;
  bool has_wanted = false;
};

class GridProber {
 public:
  GridProber(const Launch& recorded, const Build& build, uint64_t most_instructions)
      : loaded_(load_launch(recorded, build)), launch_(*loaded_.launch), most_(most_instructions) {
    launch_.renews_budget = launch_.counts_traffic = false;
  }

  uint64_t instructions() const { return counters_.instructions; }

  std::optional<MissedElements> find_missed() {
    const auto reads = [&](const std::string& name) {
      return std::ranges::count(launch_.program->specials, name) > 0;
    };
    const bool has_block_index =
        std::ranges::any_of(launch_.program->specials,
                            [](const std::string& name) { return name.starts_with("%ctaid"); });
    for (const auto& [name, side] :
         {std::pair('x', &Dim3::x), std::pair('y', &Dim3::y), std::pair('z', &Dim3::z)}) {
      side_ = side;
      shifts_threads_ = name == 'x' && !has_block_index && launch_.grid.volume() == 1;
      if (!reads(std::string(shifts_threads_ ? "%tid." : "%ctaid.") + name)) continue;
      if (auto missed = find_missed_along_side()) {
        missed->axis = name;
        return missed;
      }
    }
    return std::nullopt;
  }

  std::map<size_t, std::pair<uint64_t, uint64_t>> find_reach() {
    std::map<size_t, std::pair<uint64_t, uint64_t>> reached;
    for (const uint64_t index : {uint64_t{0}, launch_.grid.volume() - 1}) {
      for (const auto& [pc, range] : run(launch_.grid.index_of(index)).by_pc) {
        const auto allocation = loaded_.allocation_at(range.first);
        if (!allocation) continue;
        auto& [begin, end] = reached.try_emplace(*allocation, UINT64_MAX, 0).first->second;
        begin = std::min<uint64_t>(begin, sim::offset_in_region(range.first));
        end = std::max<uint64_t>(
            end, sim::offset_in_region(range.last) + launch_.program->ops[pc].element_bytes);
      }
    }
    return reached;
  }

 private:
  /// Runs one block. It throws Fault once the instruction limit is used up.
  BlockRanges run(Dim3 index, BlockRanges ranges = {}, uint32_t thread_shift = 0) {
    constexpr uint64_t cost_of_a_warp = 32;
    counters_.instructions += cost_of_a_warp * launch_.warp_count();
    launch_.instruction_budget =
        (most_ - std::min(most_, instructions())) / launch_.warp_count() + 1;
    sim::GlobalMemory memory = loaded_.device.memory();
    sim::BlockGroup access(launch_, index);
    access.blocks().front().shift_threads(thread_shift);
    access.run(memory, {.counters = &counters_, .observer = &ranges}, {});
    return ranges;
  }

  /// Runs the block at `position` along the current axis, which may lie beyond the grid.
  BlockRanges run_at(uint64_t position, Dim3 index = first_index) {
    if (shifts_threads_) return run(index, {}, position * launch_.block.x);
    index.*side_ = position;
    return run(index);
  }

  /// Returns whether a real block reads or writes one of `addresses`. For a large grid, only the
  /// corners are tried. They suffice for a grid-stride loop, whose first block does what the block
  /// after the last would do.
  bool is_reached(std::vector<uint64_t> addresses, bool writes) {
    BlockRanges search;
    search.wanted = std::move(addresses);
    search.wants_writes = writes;
    const uint64_t before = instructions();
    const uint64_t total = launch_.grid.volume();
    Dim3 corner = first_index;
    corner.*side_ = launch_.grid.*side_ - 1;
    for (const Dim3 index : {first_index, corner, launch_.grid.index_of(total - 1)}) {
      if (run(index, search).has_wanted) return true;
    }
    const uint64_t affordable =
        (most_ - std::min(most_, instructions())) / (instructions() - before);
    for (uint64_t index = 1; index + 1 < total && total <= affordable; ++index) {
      if (run(launch_.grid.index_of(index), search).has_wanted) return true;
    }
    return false;
  }

  /// Returns the last block that executes the access at `pc`, provided that a bounds check stops
  /// the access within its array.
  std::optional<std::pair<uint64_t, AddressRange>> find_end(uint32_t pc, uint64_t busy,
                                                            AddressRange range) {
    const uint64_t furthest = INT32_MAX / launch_.block.*side_;
    for (uint64_t idle = 0; idle != busy + 1;) {
      const uint64_t position = idle == 0 ? std::min(2 * busy, furthest) : (busy + idle) / 2;
      if (position <= busy) return std::nullopt;
      const BlockRanges there = run_at(position);
      const auto found = there.by_pc.find(pc);
      if (there.is_unguarded || (found != there.by_pc.end() && found->second.is_bad))
        return std::nullopt;
      if (found == there.by_pc.end()) {
        idle = position;
      } else {
        busy = position;
        range = found->second;
      }
    }
    return std::pair(busy, range);
  }

  std::optional<MissedElements> find_missed_along_side() {
    const uint64_t blocks = launch_.grid.*side_;
    const BlockRanges next = run_at(blocks);
    if (next.is_unguarded || next.by_pc.empty()) return std::nullopt;
    const BlockRanges last = run_at(blocks - 1);
    const std::vector<sim::Op>& ops = launch_.program->ops;
    const auto is_store = [&](const auto& entry) {
      return ops[entry.first].role == sim::Role::store;
    };
    // If the results have their own bounds check and are complete, then unread inputs do not
    // matter.
    if (std::ranges::any_of(last.by_pc, is_store) && std::ranges::none_of(next.by_pc, is_store))
      return std::nullopt;
    for (const sim::Role role : {sim::Role::store, sim::Role::load}) {
      for (const auto& [pc, range] : next.by_pc) {
        const auto real = last.by_pc.find(pc);
        if (ops[pc].role != role || range.is_bad || real == last.by_pc.end() ||
            real->second == range)
          continue;
        const auto end = find_end(pc, blocks, range);
        const auto allocation = end ? loaded_.allocation_at(end->second.last) : std::nullopt;
        if (!allocation) continue;
        if (is_reached({range.first, end->second.last}, role == sim::Role::store)) {
          if (role == sim::Role::store) return std::nullopt;
          continue;
        }
        // If the grid has other axes too, the very last element belongs to the last block along
        // those axes.
        const BlockRanges corner =
            run_at(end->first, launch_.grid.index_of(launch_.grid.volume() - 1));
        const auto furthest = corner.by_pc.find(pc);
        const uint64_t address = furthest != corner.by_pc.end() && !furthest->second.is_bad &&
                                         loaded_.allocation_at(furthest->second.last) == allocation
                                     ? furthest->second.last
                                     : end->second.last;
        return MissedElements{.allocation = *allocation,
                              .last_offset = static_cast<uint64_t>(sim::offset_in_region(address)),
                              .element_bytes = ops[pc].element_bytes,
                              .line = range.line,
                              .is_written = role == sim::Role::store,
                              .blocks = blocks,
                              .blocks_needed = end->first + 1,
                              .ignores_block_index = shifts_threads_};
      }
    }
    return std::nullopt;
  }

  LoadedLaunch loaded_;
  sim::DeviceLaunch launch_;
  uint64_t most_;
  sim::Counters counters_;
  uint32_t Dim3::* side_ = &Dim3::x;
  bool shifts_threads_ = false;
};

}  // namespace

GridCoverage find_grid_coverage(const Launch& launch, const Build& build, bool wants_reach,
                                uint64_t most_instructions) {
  GridProber prober(launch, build, most_instructions);
  GridCoverage coverage;
  try {
    coverage.missed = prober.find_missed();
    if (wants_reach || coverage.missed) coverage.reached = prober.find_reach();
    coverage.is_known = true;
  } catch (const Error&) {
    // A block that the program never launches may fail in any way, so nothing is known.
    coverage = {};
  }
  coverage.instructions = prober.instructions();
  return coverage;
}

}  // namespace warpscope
