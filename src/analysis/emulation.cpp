#include "analysis/emulation.h"

#include <algorithm>
#include <cstring>

#include <deque>
#include "arch/finding.h"
#include "arch/limits.h"
#include "base/hash.h"
#include "base/sleep.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "launch/limits.h"
#include "platform/system.h"
#include "sim/grid.h"

namespace warpscope {
namespace {

/// Returns one block from part `index` of `count` equal parts of the grid. The first part always
/// yields block 0.
uint64_t sampled_block(uint64_t index, uint64_t count, uint64_t total) {
  if (count == total || index == 0) return index;
  const auto start_of = [&](uint64_t part) {
    return part * (total / count) + part * (total % count) / count;
  };
  return start_of(index) + random_bits(index) % (start_of(index + 1) - start_of(index));
}

/// Returns how often to show progress. Each report copies the output, so a large output is shown
/// less often.
uint64_t progress_reports(const Outcome& outcome) {
  uint64_t bytes = 0;
  for (const size_t output : outcome.launch->outputs())
    bytes += outcome.arrays[output]->bytes().size();
  return std::clamp<uint64_t>((256 << 20) / (bytes + 1), 1, 32);
}

Outcome snapshot(Outcome outcome) {
  for (size_t i = 0; i < outcome.arrays.size(); ++i) {
    outcome.arrays[i] = outcome.launch->allocations[i].is_output
                            ? std::make_shared<const Array>(*outcome.arrays[i])
                            : nullptr;
  }
  outcome.outputs = outputs_of(*outcome.launch, outcome.arrays);
  return outcome;
}

/// Records which elements of one buffer are written.
class WriteLog : public sim::Observer {
 public:
  WriteLog(uint64_t address, const ArraySpec& array)
      : address_(address),
        element_bytes_(bytes_of(array.type)),
        written_(std::make_shared<std::vector<uint8_t>>(element_count(array.shape))) {}

  void on_memory_access(const sim::Context& /*context*/, const sim::Op& op,
                        const sim::MemoryAccess& access) override {
    if (op.role == sim::Role::load || sim::region_of(access.address(0)) != sim::region_of(address_))
      return;
    for (const int lane : EachLane(access.lanes)) {
      const uint64_t offset = access.address(lane) - address_;
      std::fill_n(written_->begin() + offset / element_bytes_,
                  ceil_div(access.width, element_bytes_), 1);
    }
  }

  std::shared_ptr<const std::vector<uint8_t>> written() const { return written_; }

 private:
  uint64_t address_;
  uint64_t element_bytes_;
  std::shared_ptr<std::vector<uint8_t>> written_;
};

Outcome emulate_in(sim::BlockOrder order, const Build& build,
                   const std::shared_ptr<const Launch>& recorded, const EmulationOptions& options,
                   const std::stop_token& stop) {
  const auto arrays = make_arrays(*recorded, stop);
  LoadedLaunch loaded = load_launch(*recorded, build, &arrays);
  std::deque<WriteLog> logs;
  for (const size_t output :
       recorded->code.is_trusted ? std::vector<size_t>() : recorded->outputs())
    loaded.device.observers().add(
        logs.emplace_back(loaded.addresses[output], recorded->allocations[output].content));
  sim::GridRunner runner(*loaded.launch, loaded.device, order);
  const auto run = [&](uint64_t count, const std::function<uint64_t(uint64_t)>& block_at) {
    try {
      runner.run(count, block_at, stop);
    } catch (const Fault&) {
      if (options.printed_before_fault != nullptr) *options.printed_before_fault = runner.printed();
      throw;
    }
  };
  const Stopwatch watch;
  const uint64_t total = recorded->grid.volume();
  run(1, [](uint64_t) { return 0; });
  Outcome outcome{.launch = recorded,
                  .arrays = {arrays.begin(), arrays.end()},
                  .blocks_run = 1,
                  .blocks_planned = std::clamp<uint64_t>(
                      options.most_instructions / runner.counters().instructions, 1, total)};

  if (loaded.launch->is_cooperative()) outcome.blocks_run = outcome.blocks_planned = total;

  // The run is split into parts that each have enough blocks for all CPU cores.
  const uint64_t reports =
      options.show_progress ? progress_reports(outcome)
      : options.listener ? std::clamp<uint64_t>(outcome.blocks_planned / (8 * core_count()), 1, 200)
                         : 1;
  while (!outcome.is_finished()) {
    if (options.listener) options.listener("blocks", outcome.blocks_run, outcome.blocks_planned);
    if (options.show_progress && reports > 1) {
      options.show_progress(snapshot(outcome));
      sleep_for(
          options.least_seconds * outcome.blocks_run / outcome.blocks_planned - watch.seconds(),
          stop);
    }
    const uint64_t first = outcome.blocks_run;
    const uint64_t count =
        std::min(ceil_div(outcome.blocks_planned, reports), outcome.blocks_planned - first);
    run(count, [&](uint64_t i) { return sampled_block(first + i, outcome.blocks_planned, total); });
    outcome.blocks_run += count;
  }

  outcome.counters = runner.counters();
  outcome.outputs = outputs_of(*recorded, outcome.arrays);
  outcome.printed = runner.printed();
  for (size_t i = 0; i < logs.size(); ++i) {
    outcome.outputs[i].written = logs[i].written();
    if (!outcome.is_sample())
      outcome.outputs[i].unwritten = std::ranges::count(*logs[i].written(), 0);
  }
  // After a sample of the blocks, the output can be verified only if its fill reveals which
  // elements were written.
  if (const auto& reference = recorded->reference;
      reference && (!outcome.is_sample() ||
                    recorded->allocations[reference->output].content.fill == Fill::unset)) {
    outcome.verification =
        verify(*recorded, outcome.arrays, {.skip_unset = outcome.is_sample()}, stop);
  }
  return outcome;
}

}  // namespace

bool has_independent_blocks(const Launch& recorded) {
  return recorded.code.is_trusted && recorded.derived.has_grid;
}

void check_emulated_grid(const Launch& recorded) {
  constexpr uint64_t most_warps = 1 << 28;
  if (recorded.grid.volume() <= most_warps / ceil_div(recorded.block.volume(), warp_size)) return;
  fail("A grid of {} has more than {} warps, which is the emulator's limit. Use a smaller grid.",
       extent_text(recorded.grid), grouped(most_warps));
}

sim::Counters count_block(const Launch& recorded, const Build& build, Dim3 block,
                          const std::stop_token& stop) {
  LoadedLaunch loaded = load_launch(recorded, build);
  sim::Counters counters;
  sim::BlockGroup(*loaded.launch, block).run(loaded.device.memory(), {&counters, nullptr}, stop);
  return counters;
}

Outcome emulate(Compiler& compiler, const std::shared_ptr<const Launch>& recorded,
                const EmulationOptions& options, const std::stop_token& stop) {
  check_fits(*recorded, available_memory(), tr("this computer's"));
  const auto build = compiler.build(*recorded, Output::optimised_ptx, stop);
  check_compiled_launch(*recorded, *build, build->program()->static_shared_bytes);
  if (options.most_instructions == UINT64_MAX) check_emulated_grid(*recorded);
  try {
    return emulate_in(
        has_independent_blocks(*recorded) ? sim::BlockOrder::independent : sim::BlockOrder::checked,
        *build, recorded, options, stop);
  } catch (const sim::BlocksOverlap&) {
    return emulate_in(sim::BlockOrder::one_by_one, *build, recorded, options, stop);
  }
}

}  // namespace warpscope
