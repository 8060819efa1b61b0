#include "measure/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/hash.h"
#include "syntax/tokens.h"

namespace warpscope {

namespace {

std::string hash_digits(std::string_view text) { return fmt::format("{:016x}", text_hash(text)); }

/// Returns what `all` has for the launch's block under `subject`, or null.
template <class Value>
const Value* entry_for(const std::map<Subject, std::map<Dim3, Value>>& all, const Launch& launch,
                       const Subject& subject) {
  const auto found = all.find(subject);
  // A subject says nothing of a grid or shared memory that the user has chosen.
  const bool is_derived =
      launch.derived.has_grid && launch.shared_bytes == launch.derived.shared_bytes;
  return is_derived && found != all.end() && found->second.contains(launch.block)
             ? &found->second.at(launch.block)
             : nullptr;
}

std::optional<Speed> speed_under(const Recording& recording, const Subject& subject,
                                 const std::shared_ptr<const Launch>& launch) {
  const Timing* const timing = entry_for(recording.timings, *launch, subject);
  if (timing == nullptr) return std::nullopt;
  const auto error = recording.largest_errors.find(subject);
  return Speed{
      Origin{Source::recorded, recording.device},
      launch,
      *timing,
      recording.peak_gflops,
      recording.peak_gb_per_s,
      error == recording.largest_errors.end() ? std::nullopt : std::optional(error->second)};
}

template <class Value>
void merge_launches(std::map<Subject, std::map<Dim3, Value>>& all,
                    const std::map<Subject, std::map<Dim3, Value>>& newer) {
  for (const auto& [subject, blocks] : newer) {
    for (const auto& [block, value] : blocks) all[subject][block] = value;
  }
}

}  // namespace

Subject subject_of(const Launch& launch) {
  Subject subject{launch.name, hash_digits(source::without_layout(launch.source())),
                  launch.code.defines, launch.size()};
  std::erase(subject.defines, fmt::format("BLOCK_X={}", launch.block.x));
  std::erase(subject.defines, fmt::format("BLOCK_Y={}", launch.block.y));
  return subject;
}

std::array<Subject, 2> subjects_matching(const Launch& launch) {
  std::array<Subject, 2> subjects;
  subjects.fill(subject_of(launch));
  subjects.back().source_hash = hash_digits(launch.source());
  return subjects;
}

bool is_of_gpu(const Recording& recording, const arch::GpuProfile& gpu) {
  return recording.capability == gpu.generation.capability &&
         std::abs(recording.peak_gflops / gpu.peak_gflops() - 1) < 0.1 &&
         std::abs(recording.peak_gb_per_s / gpu.dram_gb_per_s - 1) < 0.1;
}

bool is_same_gpu(const arch::GpuProfile& one, const arch::GpuProfile& other) {
  return one == other || is_of_gpu({.capability = one.generation.capability,
                                    .peak_gflops = one.peak_gflops(),
                                    .peak_gb_per_s = one.dram_gb_per_s},
                                   other);
}

Recordings recordings_of(const arch::GpuProfile& gpu, Recordings all) {
  std::erase_if(all, [&](const auto& one) { return !is_of_gpu(*one, gpu); });
  return all;
}

void Recording::add(const Speed& speed) {
  const Subject subject = subject_of(*speed.launch);
  timings[subject][speed.launch->block] = speed.timing;
  if (speed.largest_error) largest_errors[subject] = *speed.largest_error;
}

void Recording::merge(const Recording& newer) {
  std::tie(device, capability, sms, peak_gflops, peak_gb_per_s, driver, compiler, date) =
      std::tie(newer.device, newer.capability, newer.sms, newer.peak_gflops, newer.peak_gb_per_s,
               newer.driver, newer.compiler, newer.date);
  merge_launches(timings, newer.timings);
  merge_launches(schedules, newer.schedules);
  merge_launches(transfers, newer.transfers);
  for (const auto& [subject, error] : newer.largest_errors) largest_errors[subject] = error;
  if (newer.roofs) roofs = newer.roofs;
}

size_t Recording::launch_count() const {
  size_t count = 0;
  const auto add_up = [&](const auto& all) {
    for (const auto& entry : all) count += entry.second.size();
  };
  add_up(timings);
  add_up(schedules);
  add_up(transfers);
  return count;
}

std::optional<Speed> Recording::speed_of(const std::shared_ptr<const Launch>& launch) const {
  for (const Subject& subject : subjects_matching(*launch)) {
    if (auto speed = speed_under(*this, subject, launch)) return speed;
  }
  return std::nullopt;
}

std::optional<Speed> Recording::outdated_speed_of(
    const std::shared_ptr<const Launch>& launch) const {
  const auto [wanted, by_text] = subjects_matching(*launch);
  for (auto next = timings.lower_bound({wanted.kernel});
       next != timings.end() && next->first.kernel == wanted.kernel; ++next) {
    const Subject& other = next->first;
    if (other == wanted || other == by_text || other.defines != wanted.defines ||
        other.size != wanted.size)
      continue;
    if (auto speed = speed_under(*this, other, launch)) return speed;
  }
  return std::nullopt;
}

std::optional<Speed> recorded_speed(const Recordings& recordings,
                                    const std::shared_ptr<const Launch>& launch) {
  for (const auto& recording : recordings) {
    if (auto speed = recording->speed_of(launch)) return speed;
  }
  return std::nullopt;
}

bool is_recorded_for_other_source(const Recordings& recordings,
                                  const std::shared_ptr<const Launch>& launch) {
  return std::ranges::any_of(recordings, [&](const auto& recording) {
    return recording->outdated_speed_of(launch).has_value();
  });
}

std::optional<Schedule> recorded_schedule(const Recordings& recordings,
                                          const std::shared_ptr<const Launch>& launch) {
  const arch::GpuProfile& gpu = launch->gpu;
  const auto subjects = subjects_matching(*launch);
  for (const auto& recording : recordings) {
    if (recording->capability != gpu.generation.capability || recording->sms != gpu.sms) continue;
    for (const Subject& subject : subjects) {
      const BlockLog* const log = entry_for(recording->schedules, *launch, subject);
      if (log != nullptr && log->runs.size() == launch->grid.volume())
        return Schedule({Source::recorded, recording->device}, *log, recording->sms);
    }
  }
  return std::nullopt;
}

std::optional<Transfer> recorded_transfer(const Recordings& recordings,
                                          const std::shared_ptr<const Launch>& launch) {
  const auto subjects = subjects_matching(*launch);
  for (const auto& recording : recordings) {
    for (const Subject& subject : subjects) {
      if (const TransferTimes* const times = entry_for(recording->transfers, *launch, subject))
        return Transfer{Origin{Source::recorded, recording->device}, launch, *times};
    }
  }
  return std::nullopt;
}

}  // namespace warpscope
