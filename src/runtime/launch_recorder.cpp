#include "runtime/launch_recorder.h"

#include "runtime/context.h"

namespace warpscope::runtime {

bool LaunchRecorder::has_copy(const RuntimeAllocation& allocation) const {
  const auto copy = copies_.find(&allocation);
  return copy != copies_.end() && copy->second.version == allocation.version &&
         copy->second.hash == allocation.hash_of_host_content();
}

void LaunchRecorder::store(const RuntimeAllocation& allocation, StoredArray& array) {
  RunWriter& writer = *context_.host.log.writer();
  if (!has_copy(allocation)) {
    copies_[&allocation] = {
        allocation.version, allocation.hash_of_host_content(),
        writer.store({array.content.start, array.content.size}),
        array.written.size == 0 ? 0 : writer.store({array.written.start, array.written.size})};
  }
  array.content.at = copies_[&allocation].content_at;
  array.written.at = copies_[&allocation].written_at;
}

bool LaunchRecorder::fits(const Reachable& found, uint64_t room) const {
  for (const auto* const list : {&found.arrays, &found.variables}) {
    for (const RuntimeAllocation* const allocation : *list) {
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

void LaunchRecorder::add(const PendingLaunch& launch, int number) {
  RunWriter& writer = *context_.host.log.writer();
  const RunOptions& options = context_.host.options;
  const uint64_t budget = number == options.kept_launch ? UINT64_MAX : options.history_bytes;
  const uint64_t left = budget - std::min(budget, used_bytes_);
  auto found = left == 0 ? std::nullopt : find_reachable(context_, launch, budget);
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
  if (number != options.kept_launch) used_bytes_ += writer.size() - before;
}

}  // namespace warpscope::runtime
