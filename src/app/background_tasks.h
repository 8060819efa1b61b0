#pragma once

#include <functional>
#include <future>
#include <list>

#include "base/job.h"

namespace warpscope {

/// Background work, such as reading or writing a file, that no newer work replaces.
class BackgroundTasks {
 public:
  /// What is left to do on the window's thread.
  using Completion = std::function<void()>;

  BackgroundTasks(Executor& executor, std::function<void()> wake)
      : executor_(executor), wake_(std::move(wake)) {}

  void start(std::function<Completion(const std::stop_token&)> work);
  /// Asks all tasks to stop and waits for them. Their completions are not run.
  void stop_and_wait() { tasks_.clear(); }
  bool is_idle() const { return tasks_.empty(); }
  /// Runs the sequels of those that have finished. `complain` hears of one that failed.
  void collect(const Job::Complain& complain);

 private:
  struct Task {
    explicit Task(Executor& executor) : job(executor) {}
    /// Even work that has not begun is done: it may be saving a file.
    ~Task() {
      stop.request_stop();
      job.wait_until_idle();
    }

    std::stop_source stop;
    std::future<Completion> completion;
    Job job;
  };

  Executor& executor_;
  std::function<void()> wake_;
  std::list<Task> tasks_;
};

}  // namespace warpscope
