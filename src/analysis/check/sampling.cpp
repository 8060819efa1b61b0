#include "analysis/check/sampling.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "launch/loaded_launch.h"
#include "platform/system.h"
#include "sim/block_group.h"

namespace warpscope {
namespace {

constexpr size_t most_unusual_blocks = 64;

/// Records for each branch and selection whether its condition was true for some thread of a block,
/// and whether it was false for some thread.
class ConditionOutcomes : public sim::Observer {
 public:
  explicit ConditionOutcomes(const sim::Program& program)
      : of_block_(program.ops.size()), of_grid_(program.ops.size()) {}

  bool observes_instructions() const override { return true; }
  void on_instruction(const sim::Context& context, const sim::Op& op, LaneMask lanes,
                      LaneMask taken) override {
    if (op.role == sim::Role::select) {
      taken &= context.predicate(op.source[2]);
    } else if (op.guard == sim::true_predicate && !op.starts_basic_block) {
      return;
    }
    note(op, (taken != 0 ? yes : 0) | (taken != lanes ? no : 0));
  }
  bool on_bad_access(const sim::Context& /*context*/, const sim::Op& op,
                     const sim::BadAccess& /*bad*/) override {
    note(op, bad_access);
    return true;
  }

  struct Novelty {
    bool has_new_decision = false;
    bool has_new_combination = false;
  };
  Novelty end_block() {
    Novelty novelty;
    uint64_t combination = 0;
    for (const uint32_t pc : std::exchange(noted_, {})) {
      const uint8_t outcomes = std::exchange(of_block_[pc], 0);
      novelty.has_new_decision = novelty.has_new_decision || (outcomes & ~of_grid_[pc]) != 0;
      of_grid_[pc] |= outcomes;
      combination += random_bits(uint64_t{pc} << 8 | outcomes);
    }
    novelty.has_new_combination =
        combinations_.size() < most_unusual_blocks && combinations_.insert(combination).second;
    return novelty;
  }

 private:
  static constexpr uint8_t yes = 1;
  static constexpr uint8_t no = 2;
  static constexpr uint8_t bad_access = 4;

  void note(const sim::Op& op, uint8_t outcomes) {
    if (of_block_[op.pc] == 0) noted_.push_back(op.pc);
    of_block_[op.pc] |= outcomes;
  }

  std::vector<uint8_t> of_block_;  ///< The outcomes of each instruction in the current block.
  std::vector<uint8_t> of_grid_;
  std::vector<uint32_t> noted_;
  std::unordered_set<uint64_t> combinations_;
};

/// Returns block number `index` of a sample. Race conditions occur between neighbours, and overruns
/// at the edges, so a third of the sample is the start of the grid and a third is its end. If
/// blocks may wait for each other, all but the very last are taken from the start.
uint64_t block_of_sample(uint64_t index, uint64_t count, uint64_t total, bool blocks_communicate) {
  const uint64_t edge = ceil_div(count, 3);
  if (index + 1 == count) return total - 1;
  if (count == total || blocks_communicate || index < edge) return index;
  if (index >= count - edge) return total - (count - index);
  return edge + (index - edge) * ((total - 2 * edge) / (count - 2 * edge));
}

/// Returns how many instructions the first block executes, or nothing if that is more than `most`.
std::optional<uint64_t> cost_of_first_block(const Launch& launch, const Build& build, uint64_t most,
                                            const std::stop_token& stop) try {
  LoadedLaunch loaded = load_launch(launch, build);
  sim::DeviceLaunch limited = *loaded.launch;
  limited.instruction_budget = most + 1;
  limited.renews_budget = false;
  sim::Counters counters;
  ConditionOutcomes outcomes_seen(*limited.program);
  sim::BlockGroup(limited, first_index)
      .run(loaded.device.memory(), {.counters = &counters, .observer = &outcomes_seen}, stop);
  return counters.instructions <= most ? std::optional(counters.instructions) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

PathSearch search_paths(const Launch& launch, const Build& optimised, uint64_t most_instructions,
                        const std::stop_token& stop) {
  // The run needs its own copy of the arrays.
  constexpr uint64_t bytes_for_an_instruction = 16;
  const uint64_t total = launch.grid.volume();
  const uint64_t cost_of_copy = launch.array_bytes() / bytes_for_an_instruction;
  PathSearch search;
  if (cost_of_copy >= most_instructions || launch.array_bytes() > available_memory() / 4)
    return search;
  const auto first =
      cost_of_first_block(launch, optimised, (most_instructions - cost_of_copy) / total, stop);
  if (!first) return search;

  const auto arrays = make_arrays(launch, stop);
  LoadedLaunch loaded = load_launch(launch, optimised, &arrays);
  sim::DeviceLaunch uncounted = *loaded.launch;
  uncounted.counts_traffic = false;
  uncounted.instruction_budget = std::min(uncounted.budget(), most_instructions);
  ConditionOutcomes decisions(*uncounted.program);
  sim::Counters counters{.instructions = cost_of_copy};
  sim::BlockGroup group(uncounted, first_index);
  std::vector<uint64_t> combined_anew;
  uint64_t index = 0;
  try {
    for (; index < total && counters.instructions <= most_instructions; ++index) {
      group.restart(std::array{launch.grid.index_of(index)});
      group.run(loaded.device.memory(), {.counters = &counters, .observer = &decisions}, stop);
      const ConditionOutcomes::Novelty novelty = decisions.end_block();
      if (index == 0) continue;
      if (novelty.has_new_decision) {
        search.unusual_blocks.push_back(index);
      } else if (novelty.has_new_combination) {
        combined_anew.push_back(index);
      }
    }
  } catch (const Error&) {
    // This block failed, and the check will report why.
    search.unusual_blocks.insert(search.unusual_blocks.begin(), index);
  }
  search.new_decisions = search.unusual_blocks.size();
  std::ranges::copy(combined_anew, std::back_inserter(search.unusual_blocks));
  search.instructions = counters.instructions;
  search.is_complete = index == total;
  return search;
}

std::vector<uint64_t> sample_of_blocks(Dim3 grid, uint64_t count, bool blocks_communicate,
                                       std::span<const uint64_t> unusual) {
  const uint64_t total = grid.volume();
  std::vector<uint64_t> blocks{0};
  for (uint64_t index = 1; index < count; ++index)
    blocks.push_back(block_of_sample(index, count, total, blocks_communicate));
  for (const uint64_t block : unusual) {
    const uint64_t row = grid.y > 1 ? grid.x : 0;
    for (const uint64_t near : {block, block - 1, block + 1, block - row, block + row}) {
      if (near < total) blocks.push_back(near);
    }
  }
  std::ranges::sort(blocks);
  blocks.erase(std::ranges::unique(blocks).begin(), blocks.end());
  return blocks;
}

}  // namespace warpscope
