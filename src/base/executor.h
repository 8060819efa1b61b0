#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warpscope {

/// A thread pool that runs work in the background. Work never waits for a thread: if all threads
/// are busy, the pool starts another and keeps it for later. Any thread may post work.
/// In a browser, the pieces of work take turns on the only thread instead.
class Executor {
 public:
  /// `work` must not throw.
  void post(std::function<void()> work);

 private:
  void serve(const std::stop_token& closing);

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::deque<std::function<void()>> waiting_;
  size_t idle_threads_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace warpscope
