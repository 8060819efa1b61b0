#include "runtime/history.h"

#include "runtime/runtime.h"

namespace warpscope::runtime {

bool History::has_copy(const LiveAllocation& allocation) const {
  const auto copy = copies_.find(&allocation);
  return copy != copies_.end() && copy->second.version == allocation.version &&
         copy->second.hash == allocation.hash_of_host_content();
}

void History::store(const LiveAllocation& allocation, StoredArray& array) {
  RunWriter& writer = *runtime_.journal.writer();
  if (!has_copy(allocation)) {
    copies_[&allocation] = {
        allocation.version, allocation.hash_of_host_content(),
        writer.store({array.content.start, array.content.size}),
        array.written.size == 0 ? 0 : writer.store({array.written.start, array.written.size})};
  }
  array.content.at = copies_[&allocation].content_at;
  array.written.at = copies_[&allocation].written_at;
}

bool History::fits(const Reachable& found, uint64_t room) const {
  for (const auto* const list : {&found.arrays, &found.variables}) {
    for (const LiveAllocation* const allocation : *list) {
      const uint64_t bytes =
          allocation->bytes + (allocation->written ? allocation->written->words().size() : 0);
      // Hashing what could not be stored anyway would slow every launch down.
      if (bytes > room && allocation->is_on_host()) return false;
      if (has_copy(*allocation)) continue;
      if (bytes > room) return false;
      room -= bytes;
    }
  }
  return true;
}

void History::add(const PendingLaunch& launch, int number) {
  RunWriter& writer = *runtime_.journal.writer();
  const RunOrder& order = runtime_.order;
  const uint64_t budget = number == order.kept_launch ? UINT64_MAX : order.history_bytes;
  const uint64_t left = budget - std::min(budget, used_bytes_);
  auto found = left == 0 ? std::nullopt : find_reachable(runtime_, launch, budget);
  ProgramLaunch record = launch.shape;
  const uint64_t before = writer.size();
  if (found && fits(*found, left)) {
    for (size_t i = 0; i < found->arrays.size(); ++i)
      store(*found->arrays[i], found->data.arrays[i]);
    for (size_t i = 0; i < found->variables.size(); ++i)
      store(*found->variables[i], found->data.variables[i]);
    record.data = std::move(found->data);
  }
  writer.add(record);
  if (number != order.kept_launch) used_bytes_ += writer.size() - before;
}

}  // namespace warpscope::runtime
