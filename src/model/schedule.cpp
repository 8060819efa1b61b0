#include "model/schedule.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "launch/limits.h"

namespace warpscope {

Schedule::Schedule(Origin origin, BlockLog log, int sms)
    : origin_(std::move(origin)), log_(std::move(log)) {
  const std::vector<BlockRun>& runs = log_.runs;
  std::vector<std::vector<uint32_t>> by_sm(std::clamp(sms, 1, 1024));
  for (uint32_t block = 0; block < runs.size(); ++block) {
    by_sm.resize(std::max<size_t>(by_sm.size(), runs[block].sm + 1));
    by_sm[runs[block].sm].push_back(block);
    duration_ = std::max(duration_, runs[block].end);
    tail_start_ = std::max(tail_start_, runs[block].start);
  }
  for (std::vector<uint32_t>& blocks : by_sm) {
    std::ranges::stable_sort(
        blocks, {}, [&](uint32_t block) { return std::pair(runs[block].start, runs[block].end); });
    std::vector<std::vector<uint32_t>>& slots = slots_.emplace_back();
    for (const uint32_t block : blocks) {
      const auto free = std::ranges::find_if(
          slots, [&](const auto& slot) { return runs[slot.back()].end <= runs[block].start; });
      (free == slots.end() ? slots.emplace_back() : *free).push_back(block);
    }
    most_at_once_ = std::max(most_at_once_, static_cast<int>(slots.size()));
  }
  double busy = 0;
  for (const BlockRun& run : runs)
    busy += static_cast<double>(std::max(run.end, tail_start_) - tail_start_);
  const double room = static_cast<double>(duration_ - tail_start_) * this->sms() *
                      std::max(most_at_once_, log_.blocks_per_sm);
  idle_share_of_tail_ = room > 0 ? 1 - busy / room : 0;
}

Schedule Schedule::model(const Launch& launch, int blocks_per_sm,
                         std::optional<double> milliseconds) {
  check_block_count(launch);
  const arch::GpuProfile& gpu = launch.gpu;
  BlockLog log{.runs = std::vector<BlockRun>(launch.grid.volume()),
               .blocks_per_sm = blocks_per_sm,
               .plain_blocks_per_sm = blocks_per_sm};
  const uint64_t places = gpu.sms * blocks_per_sm;
  const auto waves = static_cast<double>(ceil_div(log.runs.size(), places));
  const double wave_time =
      milliseconds ? std::max(*milliseconds * 1e6 / waves, 1.0) : model_block_time;
  const auto start_of = [&](uint64_t wave) {
    return static_cast<uint64_t>(static_cast<double>(wave) * wave_time);
  };
  for (uint64_t block = 0; block < log.runs.size(); ++block) {
    log.runs[block] = {start_of(block / places), start_of(block / places + 1),
                       static_cast<uint16_t>(block % gpu.sms)};
  }
  Schedule schedule({Source::modelled, gpu.full_name}, std::move(log), gpu.sms);
  schedule.is_in_nanoseconds_ = milliseconds.has_value();
  return schedule;
}

std::optional<uint32_t> Schedule::block_at(int sm, int slot, double time) const {
  if (sm >= sms() || slot >= std::ssize(slots_[sm])) return std::nullopt;
  const std::vector<uint32_t>& blocks = slots_[sm][slot];
  const auto found = std::ranges::upper_bound(
      blocks, time, {}, [&](uint32_t block) { return static_cast<double>(log_.runs[block].end); });
  if (found == blocks.end() || static_cast<double>(log_.runs[*found].start) > time)
    return std::nullopt;
  return *found;
}

}  // namespace warpscope
