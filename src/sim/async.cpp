#include "sim/async.h"

#include "sim/context.h"
#include "sim/observer.h"

namespace warpscope::sim {

void AsyncOperations::issue(const Context& context, const Op& op, AsyncKind kind,
                            const AsyncOperation& operation) {
  // A loop that never waits must not use up all memory. The operations that are dropped never
  // complete.
  constexpr size_t least_kept = 4096;
  if (Observer* const observer = context.outputs.observer)
    observer->on_async_issue(context, op, operation);
  Queue& queue = queues_[{context.warp_index, kind}];
  std::vector<Entry>& entries = queue.entries;
  if (entries.size() == 2 * least_kept)
    entries.erase(entries.begin(), entries.begin() + least_kept);
  entries.push_back({operation, queue.open_group, queue.issued++});
}

void AsyncOperations::commit(const Context& context, const Op& op, AsyncKind kind, LaneMask lanes) {
  if (Observer* const observer = context.outputs.observer)
    observer->on_async_commit(context, op, lanes);
  Row& open_group = queues_[{context.warp_index, kind}].open_group;
  for (int lane = 0; lane < warp_size; ++lane)
    open_group.word[lane] += (lanes & lane_bits.word[lane]) != 0 ? 1 : 0;
}

template <class DueLanes>
void AsyncOperations::complete(const Context& context, Queue& queue, AsyncCompletion how,
                               DueLanes due_lanes) {
  for (Entry& entry : queue.entries) {
    const LaneMask due = entry.operation.lanes & due_lanes(entry);
    if (Observer* const observer = context.outputs.observer; observer != nullptr && due != 0)
      observer->on_async_complete(context, entry.operation, due, how);
    entry.operation.lanes &= ~due;
  }
  std::erase_if(queue.entries, [](const Entry& entry) { return entry.operation.lanes == 0; });
}

void AsyncOperations::wait(const Context& context, const Op& op, AsyncKind kind, LaneMask lanes,
                           uint32_t groups_left) {
  if (Observer* const observer = context.outputs.observer)
    observer->on_async_wait(context, op, lanes, groups_left);
  Queue& queue = queues_[{context.warp_index, kind}];
  complete(context, queue, AsyncCompletion::by_wait, [&](const Entry& entry) {
    return lanes & lanes_where([&](int lane) {
             return queue.open_group.word[lane] - entry.group.word[lane] >= groups_left;
           });
  });
}

void AsyncOperations::attach(const Context& context, AsyncKind kind, int lane, uint32_t barrier,
                             bool phase) {
  const QueueKey key(context.warp_index, kind);
  attached_[{barrier, phase}][key].word[lane] = queues_[key].issued;
}

void AsyncOperations::complete_phase(const Context& context, uint32_t barrier, bool phase) {
  const auto tracked = attached_.extract({barrier, phase});
  if (!tracked) return;
  for (const auto& [key, issued] : tracked.mapped()) {
    complete(context, queues_[key], AsyncCompletion::by_barrier, [&](const Entry& entry) {
      return lanes_where([&](int lane) { return entry.number < issued.word[lane]; });
    });
  }
}

void AsyncOperations::clear() {
  // The queues keep their storage for the next block.
  for (auto& [key, queue] : queues_) {
    queue.entries.clear();
    queue.issued = 0;
  }
  attached_.clear();
}

size_t AsyncOperations::in_flight() const {
  size_t count = 0;
  for (const auto& [key, queue] : queues_) count += queue.entries.size();
  return count;
}

}  // namespace warpscope::sim
