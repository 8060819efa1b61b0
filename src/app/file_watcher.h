#pragma once

#include <atomic>

#include "base/job.h"
#include "platform/files.h"

namespace warpscope {

/// Watches files in the background, and notices when one of them is saved.
class FileWatcher {
 public:
  FileWatcher(Executor& executor, std::function<void()> wake)
      : wake_(std::move(wake)), job_(executor) {}

  /// Watches `files` instead of the previous files.
  void watch(const std::vector<fs::path>& files);
  /// Returns whether a file has changed since the last call.
  bool take_change() { return has_changed_.exchange(false); }

 private:
  std::function<void()> wake_;
  std::atomic<bool> has_changed_ = false;
  Job job_;
};

}  // namespace warpscope
