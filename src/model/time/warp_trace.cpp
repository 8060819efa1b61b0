#include "model/time/warp_trace.h"

#include <algorithm>

namespace warpscope::model {
namespace {

/// A jump ends a stage that has more issue cycles than this. Longer stages would switch between
/// warps less often than the hardware does.
constexpr float most_issue_cycles = 48;
/// The minimum number of cycles between two memory accesses of one warp.
constexpr float access_interval = 4;

}  // namespace

StageBuilder::StageBuilder(const MachineCode& code, const arch::Constants& constants,
                           int most_loaded_words)
    : branch_latency_(static_cast<float>(constants.branch_latency)),
      guard_latency_(static_cast<float>(constants.branch_latency)),
      most_loaded_words_(most_loaded_words),
      trace_{.stages = std::vector<Stage>(1)},
      values_(code.register_count) {}

void StageBuilder::place(const sim::Op& op, const MachineOp& sass) {
  std::vector<Stage>& stages = trace_.stages;
  const bool is_copied = op.ordering == sim::Ordering::asynchronous && op.role == sim::Role::store;
  Moment start = floor_;
  uint32_t awaited = 0;
  for (const uint32_t source : sass.sources) {
    const Value& value = values_[source];
    if (!value.is_loading) {
      const float delay = sass.control == MachineOp::Control::none ? 0 : guard_latency_;
      start = std::max(start, {value.ready.stage, value.ready.time + delay});
    } else if (value.ready.stage >= arrived_ && !is_copied) {
      awaited = std::max(awaited, value.ready.stage + 1);
      start = std::max(start, {std::max(value.ready.stage, floor_.stage) + 1, 0});
    }
  }
  const bool is_access = op.element_bytes != 0 && sass.work[Unit::issue] > 0 &&
                         op.space != ptx::Space::param && op.space != ptx::Space::constant;
  if (is_access && op.space == ptx::Space::shared) {
    start = std::max(start, shared_store_);
  } else if (is_access) {
    if (!sass.is_read_only) start = std::max(start, global_store_);
    while (op.role == sim::Role::load && op.ordering != sim::Ordering::asynchronous &&
           start.stage < stages.size() && stages[start.stage].loaded_words >= most_loaded_words_) {
      start = {start.stage + 1, 0};
      awaited = start.stage;
    }
  }
  if (is_access && start.stage >= next_access_.stage) {
    const Moment slot = std::max(next_access_, {start.stage, 0});
    start = std::max(start, slot);
    next_access_ = std::max(slot, floor_);
    next_access_.time += access_interval;
  }
  if (start.stage == stages.size()) stages.emplace_back();
  placed_ = start;
  placed_op_ = &sass;
  latest_ = std::max(latest_, start);
  Stage& own = stage();
  own.work += sass.work;
  own.awaited = std::max(own.awaited, awaited);
  finishes_after(sass.latency);
}

void StageBuilder::finishes_after(float latency) {
  const Moment ready{placed_.stage, placed_.time + latency};
  for (const uint32_t result : placed_op_->results) values_[result] = {ready};
  stage().latency = std::max(stage().latency, ready.time);
}

void StageBuilder::loads(uint32_t words) {
  for (const uint32_t result : placed_op_->results) values_[result] = {placed_, true};
  Stage& own = stage();
  own.loaded_words = std::min<uint32_t>(own.loaded_words + words, UINT16_MAX);
  own.loads_issued = std::max(own.loads_issued, placed_.time);
  last_load_ = std::max(last_load_, placed_.stage + 1);
}

void StageBuilder::jump(bool is_taken) {
  std::vector<Stage>& stages = trace_.stages;
  for (size_t i = floor_.stage; i < stages.size(); ++i)
    arrived_ = std::max(arrived_, stages[i].awaited);
  const float delay =
      std::max(placed_op_->latency, is_taken ? branch_latency_ : branch_latency_ / 2);
  floor_ = latest_ = {latest_.stage, latest_.time + delay};
  stages.back().latency = std::max(stages.back().latency, floor_.time);
  if (stages.back().work[Unit::issue] > most_issue_cycles) open_stage();
}

void StageBuilder::open_stage() {
  floor_ = latest_ = {static_cast<uint32_t>(trace_.stages.size()), 0};
  trace_.stages.emplace_back();
}

void StageBuilder::end_at_barrier() {
  std::vector<Stage>& stages = trace_.stages;
  const bool is_fresh = stages.size() > 1 && stages.back().work[Unit::issue] == 0 &&
                        !stages.end()[-2].ends_at_barrier;
  stages.end()[is_fresh ? -2 : -1].ends_at_barrier = true;
  if (!is_fresh) open_stage();
}

void StageBuilder::await_copies(size_t groups_left) {
  // The group that has not been committed yet counts as the latest one.
  if (groups_left > committed_.size()) return;
  const uint32_t awaited =
      groups_left == 0 ? last_load_ : committed_.end()[-static_cast<ptrdiff_t>(groups_left)];
  if (awaited <= arrived_) return;
  open_stage();
  trace_.stages.back().awaited = arrived_ = awaited;
}

}  // namespace warpscope::model
