#include "sim/grid.h"

#include <algorithm>

#include "base/parallel.h"
#include "platform/system.h"

namespace warpscope::sim {

GridRunner::GridRunner(const DeviceLaunch& launch, Device& device, BlockOrder order)
    : launch_(launch),
      global_(device.memory()),
      order_(order),
      workers_(order == BlockOrder::one_by_one
                   ? 1
                   : std::min(core_count(), WriteOwnership::most_workers),
               Worker(*this, device.observers())) {}

void GridRunner::Worker::on_memory_access(const Context& /*context*/, const Op& op,
                                          const MemoryAccess& access) {
  runner->ownership_->claim(static_cast<int>(this - runner->workers_.data()), op, access);
}

void GridRunner::run_group(Worker& worker, const GroupAt& group_at, uint64_t number,
                           const std::stop_token& stop) {
  group_at(number, worker.indices);
  worker.group.restart(worker.indices);
  const bool can_sync = launch_.is_cooperative() && worker.group.is_whole_grid();
  worker.group.run(global_,
                   {.counters = &worker.counters,
                    .buffers = &worker.buffers,
                    .observer = worker.observers.entry(),
                    .printed = &printed_,
                    .grid_sync = can_sync ? GridSync::spins : GridSync::ends_block},
                   stop);
}

void GridRunner::run(uint64_t count, const std::function<uint64_t(uint64_t)>& block_at,
                     const std::stop_token& stop) {
  const Dim3 grid = launch_.grid;
  if (!launch_.is_cooperative()) {
    run_groups(
        count,
        [&](uint64_t i, std::vector<Dim3>& blocks) {
          blocks.assign(1, grid.index_of(block_at(i)));
        },
        stop);
  } else if (!has_started_) {
    run_groups(1, [&](uint64_t, std::vector<Dim3>& blocks) { blocks = all_blocks_of(grid); }, stop);
  }
}

void GridRunner::run_groups(uint64_t count, const GroupAt& group_at, const std::stop_token& stop) {
  uint64_t first = 0;
  if (!has_started_ && count > 0) {
    // The first group runs alone. If it reads a buffer that it writes, so may its neighbours.
    has_started_ = true;
    run_group(workers_.front(), group_at, first++, stop);
    const bool is_mixed = std::ranges::count(workers_.front().buffers.by_buffer,
                                             BufferUse::read | BufferUse::written) > 0;
    // Starting a thread takes as long as some thousands of instructions.
    const bool is_small = counters().instructions < 20'000 / launch_.grid.volume();
    if (launch_.program->blocks_communicate || (order_ == BlockOrder::any ? is_small : is_mixed))
      workers_.erase(workers_.begin() + 1, workers_.end());
    if (order_ == BlockOrder::checked && workers_.size() > 1) {
      ownership_.emplace(global_);
      for (Worker& worker : workers_) worker.observers.add_first(worker);
    }
  }
  // Neighbouring blocks share cache lines of the result, so each core takes a run of them.
  const uint64_t batch = std::clamp<uint64_t>(count / (8 * workers_.size()), 1, 64);
  parallel_for(ceil_div(count - first, batch), static_cast<int>(workers_.size()),
               [&](uint64_t index, int worker) {
                 const uint64_t begin = first + index * batch;
                 for (uint64_t i = begin; i < std::min(begin + batch, count); ++i) {
                   run_group(workers_[worker], group_at, i, stop);
                 }
               });
}

BufferUse GridRunner::buffer_use() const {
  BufferUse all;
  for (const Worker& worker : workers_) {
    const std::vector<uint8_t>& uses = worker.buffers.by_buffer;
    for (size_t buffer = uses.size(); buffer-- > 0;) all.note(buffer, uses[buffer]);
  }
  return all;
}

Counters GridRunner::counters() const {
  Counters total;
  for (const Worker& worker : workers_) total += worker.counters;
  return total;
}

}  // namespace warpscope::sim
