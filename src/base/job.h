#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>

#include "base/executor.h"

namespace warpscope {

/// A slot for background work in which the newest request wins. Submitting work cancels the work
/// that is running and replaces any that is waiting, so at most one piece of work runs at a time.
class Job {
 public:
  using Work = std::function<void(const std::stop_token&)>;
  /// Receives any exception other than Cancelled that ends the work, on the work's thread.
  using ErrorHandler = std::function<void(const std::exception&)>;

  explicit Job(Executor& executor, ErrorHandler on_error = {})
      : executor_(executor), on_error_(std::move(on_error)) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  /// Cancels the running work and waits for it to end.
  ~Job();

  /// An empty function cancels the running work and starts nothing.
  void submit(Work work);
  bool is_idle() const;
  void wait_until_idle(const std::stop_token& stop = {}) const;

 private:
  void run_waiting();

  Executor& executor_;
  ErrorHandler on_error_;
  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  Work waiting_;
  bool is_running_ = false;
  std::stop_source current_;
};

}  // namespace warpscope
