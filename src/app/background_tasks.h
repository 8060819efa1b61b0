#pragma once

#include <functional>
#include <future>
#include <list>

#include "base/job.h"

namespace warpscope {

/// Runs tasks such as reading or writing a file in the background. Unlike the work of a Job, a task
/// is never replaced by a newer one.
class BackgroundTasks {
 public:
  /// A task returns a completion, which is the part that must run on the app's own thread.
  using Completion = std::function<void()>;

  BackgroundTasks(Executor& executor, std::function<void()> wake)
      : executor_(executor), wake_(std::move(wake)) {}

  void start(std::function<Completion(const std::stop_token&)> work);
  /// Asks all tasks to stop and waits for them. Their completions are not run.
  void stop_and_wait() { tasks_.clear(); }
  bool is_idle() const { return tasks_.empty(); }
  /// Runs the completions of the tasks that have finished, and calls `on_error` for each failure.
  void collect(const Job::ErrorHandler& on_error);

 private:
  struct Task {
    explicit Task(Executor& executor) : job(executor) {}
    /// Even a task that has not begun is run, because it may be saving a file.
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
