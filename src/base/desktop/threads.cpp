// On the desktop, background work runs on threads of the operating system.

#include <atomic>
#include <exception>
#include <utility>

#include "base/executor.h"
#include "base/parallel.h"
#include "base/sleep.h"

namespace warpscope {

void Executor::post(std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() >= idle_threads_) {
    threads_.emplace_back([this](const std::stop_token& closing) { serve(closing); });
    ++idle_threads_;
  }
  waiting_.push_back(std::move(work));
  has_work_.notify_one();
}

void Executor::serve(const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  while (has_work_.wait(lock, closing, [&] { return !waiting_.empty(); })) {
    std::function<void()> work = std::move(waiting_.front());
    waiting_.pop_front();
    --idle_threads_;
    lock.unlock();
    std::exchange(work, nullptr)();
    lock.lock();
    ++idle_threads_;
  }
}

void parallel_for(uint64_t count, int workers, const std::function<void(uint64_t, int)>& work) {
  std::atomic<uint64_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  uint64_t failed_index = count;
  const auto take_work = [&](int worker) {
    for (uint64_t index = next++; index < count; index = next++) {
      try {
        work(index, worker);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (index < failed_index) {
          failed_index = index;
          failure = std::current_exception();
        }
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (int worker = 1; worker < workers && static_cast<uint64_t>(worker) < count; ++worker) {
      helpers.emplace_back(take_work, worker);
    }
    take_work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

void yield_to_other_tasks() {}

bool work_runs_side_by_side() { return true; }

bool pause_for(double seconds, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::duration<double>(seconds),
                                         [] { return false; });
  return !stop.stop_requested();
}

void wait_until(std::condition_variable_any& changed, std::unique_lock<std::mutex>& lock,
                const std::stop_token& stop, const std::function<bool()>& is_ready) {
  changed.wait(lock, stop, is_ready);
  check_cancelled(stop);
}

}  // namespace warpscope
