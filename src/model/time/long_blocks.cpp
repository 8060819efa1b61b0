#include "model/time/long_blocks.h"

#include <algorithm>

namespace warpscope::model {
namespace {

constexpr std::array grid_axes{&Dim3::x, &Dim3::y, &Dim3::z};

double instructions_of(const BlockRecord* block) {
  double executed = 0;
  for (const BlockRecord::AtInstruction& one : block->instructions) executed += one.executions;
  return executed / block->progress;
}

bool contains(const GridPart& part, Dim3 index) {
  return std::ranges::all_of(
      grid_axes, [&](auto axis) { return index.*axis - part.origin.*axis < part.size.*axis; });
}

/// Runs single blocks just far enough to tell whether they reach a number of instructions.
class LengthProbe {
 public:
  LengthProbe(const SampledLaunch& sampled, uint64_t threshold, const std::stop_token& stop)
      : sampled_(sampled), block_(sampled.launch, {0, 0, 0}), threshold_(threshold), stop_(stop) {}

  /// Returns the instructions emulated so far, plus a fixed amount for starting each block.
  uint64_t spent() const { return spent_; }

  bool is_long(Dim3 index) {
    constexpr uint64_t cost_of_a_start = 50;
    check_cancelled(stop_);
    sim::GlobalMemory memory = sampled_.memory;
    sim::Counters counters;
    block_.restart(index);
    try {
      while (!block_.has_finished() && counters.instructions < threshold_)
        advance_all_warps(block_, memory, {&counters});
    } catch (const Error&) {
      return false;  // Finding faults is the checker's job.
    }
    spent_ += counters.instructions + cost_of_a_start;
    return !block_.has_finished();
  }

  /// Returns the box of long blocks around the long block `index`, found by bisection along each
  /// axis.
  GridPart box_around(Dim3 index) {
    GridPart box{index, {1, 1, 1}};
    for (const auto axis : grid_axes) {
      const uint32_t before = reach(index, axis, -1, index.*axis);
      box.origin.*axis -= before;
      box.size.*axis +=
          before + reach(index, axis, 1, sampled_.launch.grid.*axis - 1 - index.*axis);
    }
    return box;
  }

 private:
  /// Returns how many of the `most` blocks that follow `index` in one direction are long too.
  uint32_t reach(Dim3 index, uint32_t Dim3::* axis, int direction, uint32_t most) {
    uint32_t known = 0;
    while (known < most) {
      // The step starts small and at most doubles, so that it does not jump to another group of
      // long blocks.
      const uint32_t tried = std::min(2 * known + 1, known + (most - known + 1) / 2);
      Dim3 other = index;
      other.*axis = direction < 0 ? index.*axis - tried : index.*axis + tried;
      is_long(other) ? known = tried : most = tried - 1;
    }
    return known;
  }

  const SampledLaunch& sampled_;
  sim::Block block_;
  uint64_t threshold_;
  const std::stop_token& stop_;
  uint64_t spent_ = 0;
};

}  // namespace

std::vector<LongBlocks> find_long_blocks(const SampledLaunch& sampled, const Samples& samples,
                                         std::optional<Dim3> known, const std::stop_token& stop) {
  // These three constants count warp instructions.
  constexpr double least_excess = 2000;
  constexpr double longest_probe = 60'000;
  constexpr uint64_t most_for_the_scan = 3'000'000;
  constexpr size_t most_parts = 3;
  const Dim3 grid = sampled.launch.grid;
  if (grid.volume() == 1) return {};

  std::vector<std::pair<double, const BlockRecord*>> by_length;
  by_length.reserve(samples.spread.size());
  for (const BlockRecord* const block : samples.spread)
    by_length.emplace_back(instructions_of(block), block);
  std::ranges::stable_sort(by_length, {}, &decltype(by_length)::value_type::first);
  const auto [typical_length, typical] = by_length[(by_length.size() - 1) / 2];
  const double threshold = 2 * typical_length + least_excess;
  const auto long_samples =
      std::ranges::count_if(by_length, [&](const auto& one) { return one.first > threshold; });
  // If each SM gets several long blocks, the average over the samples is already right.
  const bool are_common =
      long_samples > 2 && long_samples * grid.volume() > 2 * by_length.size() * sampled.gpu.sms;
  if (are_common) return {};

  LengthProbe probe(sampled, static_cast<uint64_t>(threshold), stop);
  const bool can_probe = threshold <= longest_probe;
  std::vector<LongBlocks> found;
  const auto consider = [&](Dim3 index, bool is_known_to_be_long) {
    if (found.size() == most_parts ||
        std::ranges::any_of(found, [&](const auto& one) { return contains(one.part, index); }) ||
        !(is_known_to_be_long || probe.is_long(index)))
      return;
    const GridPart part = can_probe ? probe.box_around(index) : GridPart{index, {1, 1, 1}};
    const double place =
        static_cast<double>(grid.linear_of(part.origin)) / static_cast<double>(grid.volume());
    found.push_back({part, long_samples > 0, long_samples > 0 ? 0 : place});
  };
  if (known) consider(*known, !can_probe);
  if (long_samples > 0) consider(by_length.back().second->index, true);
  if (!can_probe) return found;
  for (const Dim3 corner : {Dim3{0, 0, 0}, Dim3{grid.x - 1, grid.y - 1, grid.z - 1},
                            Dim3{grid.x - 1, 0, 0}, Dim3{0, grid.y - 1, 0}})
    consider(corner, false);
  for (uint64_t block = 0;
       typical->lines.empty() && block < grid.volume() && probe.spent() < most_for_the_scan;
       ++block)
    consider(grid.index_of(block), false);
  return found;
}

}  // namespace warpscope::model
