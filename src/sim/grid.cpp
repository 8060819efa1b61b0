#include "sim/grid.h"

#include <algorithm>
#include <utility>

#include "base/parallel.h"
#include "platform/system.h"

namespace warpscope::sim {

GridRunner::GridRunner(const DeviceLaunch& launch, Device& device, BlockOrder order)
    : launch_(launch),
      global_(device.memory()),
      order_(order),
      workers_(order == BlockOrder::one_by_one
                   ? 1
                   : std::min(core_count(), WriteOwnership::most_workers)) {
  for (Worker& worker : workers_) {
    worker.runner = this;
    worker.observers = device.observers();
  }
}

void GridRunner::Worker::on_memory_access(const Context& /*context*/, const Op& op,
                                          const MemoryAccess& access) {
  runner->ownership_->claim(static_cast<int>(this - runner->workers_.data()), op, access);
}

void GridRunner::run_block(Worker& worker, uint64_t linear_index, const std::stop_token& stop) {
  const Dim3 index = launch_.grid.index_of(linear_index);
  if (worker.block) {
    worker.block->restart(index);
  } else {
    worker.block = std::make_unique<Block>(launch_, index);
  }
  worker.block->run(
      global_, {&worker.counters, &worker.buffers, nullptr, worker.observers.entry(), &printed_},
      stop);
}

void GridRunner::run_together(const std::stop_token& stop) {
  Worker& worker = workers_.front();
  const Outputs outputs{&worker.counters,         &worker.buffers, nullptr,
                        worker.observers.entry(), &printed_,       true};
  std::vector<Block> blocks;
  blocks.reserve(launch_.grid.volume());
  for (uint64_t index = 0; index < launch_.grid.volume(); ++index)
    blocks.emplace_back(launch_, launch_.grid.index_of(index));
  while (!blocks.empty()) {
    for (Block& block : blocks) {
      check_cancelled(stop);
      block.run_a_round(global_, outputs);
    }
    std::erase_if(blocks, std::mem_fn(&Block::has_finished));
  }
}

void GridRunner::run(uint64_t count, const std::function<uint64_t(uint64_t)>& block_at,
                     const std::stop_token& stop) {
  if (launch_.is_cooperative()) {
    if (!std::exchange(has_started_, true)) run_together(stop);
    return;
  }
  uint64_t first = 0;
  if (!has_started_ && count > 0) {
    // The first block runs alone. If it reads a buffer that it writes, so may its neighbours.
    has_started_ = true;
    run_block(workers_.front(), block_at(first++), stop);
    const bool is_mixed = std::ranges::count(workers_.front().buffers.by_buffer,
                                             BufferUse::read | BufferUse::written) > 0;
    // Starting a thread takes as long as some thousands of instructions.
    const bool is_small = counters().instructions < 20'000 / launch_.grid.volume();
    if (launch_.program->blocks_communicate || (order_ == BlockOrder::any ? is_small : is_mixed))
      workers_.resize(1);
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
                   run_block(workers_[worker], block_at(i), stop);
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
