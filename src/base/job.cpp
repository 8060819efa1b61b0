#include "base/job.h"

#include <utility>

#include "base/sleep.h"

namespace warpscope {

// NOLINTNEXTLINE(bugprone-exception-escape): a wait with no token is never cancelled
Job::~Job() {
  submit({});
  wait_until_idle();
}

void Job::submit(Work work) {
  const std::scoped_lock lock(mutex_);
  current_.request_stop();
  current_ = {};
  waiting_ = std::move(work);
  if (!waiting_ || is_running_) return;
  executor_.post([this] { run_waiting(); });
  is_running_ = true;
}

bool Job::is_idle() const {
  const std::scoped_lock lock(mutex_);
  return !is_running_;
}

void Job::wait_until_idle(const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  wait_until(changed_, lock, stop, [&] { return !is_running_; });
}

void Job::run_waiting() {
  std::unique_lock lock(mutex_);
  while (waiting_) {
    const std::stop_token stop = current_.get_token();
    Work work = std::exchange(waiting_, nullptr);
    lock.unlock();
    try {
      work(stop);
    } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): a newer request follows
    } catch (const std::exception& problem) {
      if (on_error_) on_error_(problem);
    }
    work = nullptr;
    lock.lock();
  }
  is_running_ = false;
  changed_.notify_all();
}

}  // namespace warpscope
