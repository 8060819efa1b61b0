// A browser allows threads only with HTTP headers that a local file or a course's server cannot
// send. So tasks take turns on one thread, and the host switches between them.

#include "base/browser/host.h"
#include "base/executor.h"
#include "base/parallel.h"
#include "base/sleep.h"
#include "base/stopwatch.h"

namespace warpscope {

void Executor::post(std::function<void()> work) {
  host::start_work(new std::function<void()>(std::move(work)));
}

extern "C" WARPSCOPE_EXPORTED("run_work") void run_work(std::function<void()>* work) {
  (*std::unique_ptr<std::function<void()>>(work))();
}

void parallel_for(uint64_t count, int /*workers*/, const std::function<void(uint64_t, int)>& work) {
  for (uint64_t index = 0; index < count; ++index) work(index, 0);
}

void yield_to_other_tasks() {
  if (host::is_turn_over()) host::suspend(0);
}

bool work_runs_side_by_side() { return host::can_suspend(); }

bool pause_for(double seconds, const std::stop_token& stop) {
  constexpr double longest_nap = 0.02;
  const Stopwatch watch;
  do {
    host::suspend(std::min(seconds - watch.seconds(), longest_nap));
  } while (host::can_suspend() && watch.seconds() < seconds && !stop.stop_requested());
  return !stop.stop_requested();
}

void wait_until(std::condition_variable_any& /*changed*/, std::unique_lock<std::mutex>& lock,
                const std::stop_token& stop, const std::function<bool()>& is_ready) {
  while (!is_ready()) {
    lock.unlock();
    sleep_for(0.001, stop);
    lock.lock();
  }
  if (stop.stop_requested()) throw Cancelled();
}

}  // namespace warpscope
