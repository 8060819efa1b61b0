#include "app/background_tasks.h"
#include "base/error.h"

#include <chrono>

namespace warpscope {

void BackgroundTasks::start(std::function<Completion(const std::stop_token&)> work) {
  const auto packaged =
      std::make_shared<std::packaged_task<Completion(const std::stop_token&)>>(std::move(work));
  Task& task = tasks_.emplace_back(executor_);
  task.completion = packaged->get_future();
  task.job.submit([packaged, stop = task.stop.get_token(), wake = wake_](const std::stop_token&) {
    (*packaged)(stop);
    if (wake) wake();
  });
}

void BackgroundTasks::collect(const Job::ErrorHandler& on_error) {
  for (auto next = tasks_.begin(); next != tasks_.end();) {
    if (next->completion.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      ++next;
      continue;
    }
    try {
      if (const Completion completion = next->completion.get()) completion();
    } catch (const std::exception& problem) {
      on_error(problem);
    }
    next = tasks_.erase(next);
  }
}

}  // namespace warpscope
