#include "session/predictor.h"

#include "base/sleep.h"

namespace warpscope {

std::shared_ptr<Predictor::Entry> Predictor::entry_for(const LaunchKey& launch,
                                                       std::optional<int> registers) {
  constexpr size_t most_kept = 64;
  const std::scoped_lock lock(mutex_);
  for (const auto& entry : entries_) {
    if (entry->launch == launch && entry->registers == registers) return entry;
  }
  if (entries_.size() == most_kept) entries_.pop_back();
  const auto& added = entries_.emplace_front(std::make_shared<Entry>());
  added->launch = launch;
  added->registers = registers;
  return added;
}

std::shared_ptr<const Prediction> Predictor::of(const LaunchKey& launch,
                                                std::optional<int> registers,
                                                const std::stop_token& stop) {
  const auto entry = entry_for(launch, registers);
  std::unique_lock turn(entry->at_work, std::defer_lock);
  while (!turn.try_lock()) sleep_for(0.002, stop);
  if (!entry->prediction)
    entry->prediction =
        std::make_shared<const Prediction>(predict(compiler_, launch.launch(), registers, stop));
  return entry->prediction;
}

}  // namespace warpscope
