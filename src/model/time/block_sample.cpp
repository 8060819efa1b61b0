#include "model/time/block_sample.h"

#include <algorithm>
#include <set>

namespace warpscope::model {

using Control = MachineOp::Control;

void advance_all_warps(sim::Block& block, sim::GlobalMemory& memory, const sim::Outputs& outputs) {
  constexpr uint64_t turn = 256;
  bool has_moved = false;
  for (uint32_t warp = 0; warp < block.warps().size(); ++warp) {
    if (!block.warps()[warp].is_ready()) continue;
    block.advance(warp, turn, memory, outputs);
    block.open_barriers(memory, outputs);
    has_moved = true;
  }
  if (!has_moved) block.report_deadlock();
}

BlockSample::BlockSample(SampledLaunch& sampled, Dim3 index)
    : sampled_(sampled),
      memory_(sampled.memory),
      block_(sampled.launch, sampled.part.index_in_grid(index)),
      warps_(sampled.launch.warp_count(),
             // About ten registers hold addresses and sums, and the rest can receive loads.
             {StageBuilder(sampled.code, sampled.constants, std::max(sampled.registers - 10, 4)),
              std::vector<LoopCount>(sampled.code.loops.size())}),
      patterns_(sampled.code.ops.size()),
      record_{.index = index,
              .instructions = std::vector<BlockRecord::AtInstruction>(patterns_.size())} {}

void BlockSample::run(uint64_t most_effort, const std::stop_token& stop) {
  constexpr size_t most_written_bytes = 96 << 20;
  const sim::Outputs outputs{&counters_, nullptr, nullptr, this};
  while (!has_finished() && effort() < most_effort &&
         memory_.bytes_kept_aside() < most_written_bytes) {
    check_cancelled(stop);
    advance_all_warps(block_, memory_, outputs);
  }
}

std::optional<double> BlockSample::progress() const {
  double left = 0;
  int counted = 0;
  int running = 0;
  for (size_t i = 0; i < warps_.size(); ++i) {
    const sim::Warp& warp = block_.warps()[i];
    if (warp.paths.empty()) continue;
    uint32_t pc = warp.paths.front().pc;
    double most = -1;
    for (const sim::Frame* frame = &warp.frames[warp.paths.front().frame];;
         frame = &warp.frames[frame->caller]) {
      for (size_t loop = 0; loop < sampled_.code.loops.size(); ++loop) {
        if (pc >= sampled_.code.loops[loop].head && pc <= sampled_.code.loops[loop].last)
          most = std::max(most, warps_[i].loops[loop].instructions_left);
      }
      if (frame->depth == 0) break;
      pc = frame->call_pc;
    }
    // A warp that waits at a barrier may be in no loop.
    running += warp.is_ready() ? 1 : 0;
    counted += most >= 0 ? 1 : 0;
    left += std::max(most, 0.0);
  }
  if (!has_finished() && (counted == 0 || 2 * counted < running)) return std::nullopt;
  const auto done = static_cast<double>(counters_.instructions);
  return done / (done + left);
}

BlockRecord BlockSample::take() {
  record_.progress = progress().value_or(1);
  record_.effort = effort();
  for (WarpState& warp : warps_) record_.warps.push_back(std::move(warp.stages.trace()));
  return std::move(record_);
}

void BlockSample::on_instruction(const sim::Context& context, const sim::Op& op, LaneMask lanes,
                                 LaneMask taken) {
  const MachineOp& sass = sampled_.code.ops[op.pc];
  WarpState& warp = warps_[context.warp_index];
  ++record_.instructions[op.pc].executions;
  record_.instructions[op.pc].lanes += std::popcount(taken);
  warp.stages.place(op, sass);
  if (sass.tested_loop >= 0) count_loop(context, op, lanes);
  if (op.space == ptx::Space::constant && !sass.sources.empty()) read_constant(context, op, taken);
  if (sass.control == Control::none) return;
  if (sass.control == Control::predicated) {
    // If the warp diverges, the emulator runs both paths anyway, so no work has to be added.
    if (taken != lanes || context.warp.paths.size() > 1) return;
    warp.stages.stage().work += sass.skipped;
    record_.instructions[op.pc].l1_cycles += sass.skipped[Unit::l1];
    record_.instructions[op.pc].is_shared =
        sampled_.launch.program->static_shared_bytes + sampled_.launch.dynamic_shared_bytes > 0;
  } else if (sass.control == Control::jump || taken == 0 || ++warp.rounds % unrolling == 0) {
    warp.stages.jump(taken != 0 && op.flow != sim::Flow::barrier);
  }
}

void BlockSample::count_loop(const sim::Context& context, const sim::Op& op, LaneMask lanes) {
  LoopCount& count = warps_[context.warp_index].loops[sampled_.code.ops[op.pc].tested_loop];
  const int lane = std::countr_zero(lanes);
  const uint64_t difference = context.value(op.source[0], lane) - context.value(op.source[1], lane);
  const int64_t gap =
      op.source[0].wide ? static_cast<int64_t>(difference) : static_cast<int32_t>(difference);
  const auto step = static_cast<int64_t>(static_cast<uint64_t>(gap) - count.gap);
  const bool is_steady = step != 0 && step == count.step && (gap == 0 || (gap < 0) == (step > 0));
  count = {gap, step, context.warp.executed,
           is_steady ? -static_cast<double>(gap) / static_cast<double>(step) *
                           static_cast<double>(context.warp.executed - count.executed)
                     : -1};
}

void BlockSample::read_constant(const sim::Context& context, const sim::Op& op, LaneMask lanes) {
  constexpr float cycles_per_address = 2;
  std::vector<uint32_t> addresses;
  for (const int lane : EachLane(lanes)) {
    const uint32_t address = context.rows(op.source[0])->word[lane];
    if (std::ranges::count(addresses, address) == 0) addresses.push_back(address);
  }
  const float cycles = cycles_per_address * static_cast<float>(addresses.size());
  StageBuilder& stages = warps_[context.warp_index].stages;
  stages.stage().work[Unit::constant] += cycles;
  record_.instructions[op.pc].constant_cycles += cycles;
  stages.finishes_after(static_cast<float>(sampled_.constants.shared_latency) + cycles);
}

void BlockSample::on_async_commit(const sim::Context& context, const sim::Op& /*op*/,
                                  LaneMask /*lanes*/) {
  warps_[context.warp_index].stages.commit_copies();
}

void BlockSample::on_async_wait(const sim::Context& context, const sim::Op& /*op*/,
                                LaneMask /*lanes*/, uint32_t groups_left) {
  warps_[context.warp_index].stages.await_copies(groups_left);
}

void BlockSample::on_barrier_complete(const sim::Block& block, uint32_t /*number*/,
                                      bool is_for_all) {
  if (!is_for_all) return;
  for (size_t warp = 0; warp < warps_.size(); ++warp) {
    if (!block.warps()[warp].paths.empty()) warps_[warp].stages.end_at_barrier();
  }
}

}  // namespace warpscope::model
