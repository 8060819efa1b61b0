#include "runtime/program_clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace warpscope::runtime {
namespace {

constexpr int64_t ns_in_a_second = 1'000'000'000;

int64_t system_ns(clockid_t id) {
  timespec time{};
  clock_gettime(id, &time);
  return time.tv_sec * ns_in_a_second + time.tv_nsec;
}

timespec later_by(timespec time, int64_t ns) {
  const int64_t sum = time.tv_nsec + ns;
  const int64_t seconds = sum / ns_in_a_second - (sum % ns_in_a_second < 0 ? 1 : 0);
  return {time.tv_sec + seconds, sum - seconds * ns_in_a_second};
}

}  // namespace

ProgramClock::ProgramClock(bool is_real) : is_real_(is_real) {
  for (clockid_t id = 0; id <= CLOCK_BOOTTIME; ++id) starts_ns_.push_back(system_ns(id));
}

int64_t ProgramClock::now_ns() const {
  // Real time is read first, so that a stop in between cannot add the emulator's time to it.
  const int64_t real = system_ns(CLOCK_MONOTONIC) - starts_ns_[CLOCK_MONOTONIC];
  const int64_t stopped_at = stopped_at_ns_;
  const int64_t now = stopped_at != is_not_stopped ? stopped_at : real + lead_ns_;
  int64_t latest = latest_ns_;
  while (latest < now && !latest_ns_.compare_exchange_weak(latest, now)) {
  }
  return std::max(now, latest);
}

bool ProgramClock::read(clockid_t id, timespec& time) const {
  if (is_real_ || id < 0 || std::cmp_greater_equal(id, starts_ns_.size())) return false;
  time = later_by({}, starts_ns_[id] + now_ns());
  return true;
}

timespec ProgramClock::real_deadline(const timespec& deadline) const {
  constexpr time_t never = INT64_MAX / 2;
  if (is_real_ || deadline.tv_sec > never) return deadline;
  const timespec real =
      later_by(deadline, system_ns(CLOCK_MONOTONIC) - starts_ns_[CLOCK_MONOTONIC] - now_ns());
  return real.tv_sec < 0 ? timespec() : real;
}

bool ProgramClock::set_running(bool is_running) {
  const int64_t stopped_at = stopped_at_ns_;
  const bool was_running = stopped_at == is_not_stopped;
  if (is_real_ || is_running == was_running) return was_running;
  if (is_running)
    lead_ns_ = stopped_at - (system_ns(CLOCK_MONOTONIC) - starts_ns_[CLOCK_MONOTONIC]);
  stopped_at_ns_ = is_running ? is_not_stopped : now_ns();
  return was_running;
}

void ProgramClock::advance_to(double ms) {
  const Scope stopped(*this, false);
  if (!is_real_)
    stopped_at_ns_ = std::max(stopped_at_ns_.load(), static_cast<int64_t>(std::ceil(1e6 * ms)));
}

}  // namespace warpscope::runtime
