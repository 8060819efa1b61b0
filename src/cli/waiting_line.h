#pragma once

#include <mutex>
#include <string>
#include <thread>

#include "base/progress.h"
#include "base/stopwatch.h"
#include "kernels/source_compiler.h"

namespace warpscope::cli {

/// A line on the terminal that says what the command is waiting for. It appears after one second,
/// and disappears when this object is destroyed.
class WaitingLine {
 public:
  explicit WaitingLine(const SourceCompiler& compiler);

  /// The listener must not outlive this object.
  ProgressListener listener();

 private:
  std::string text();

  const SourceCompiler& compiler_;
  Stopwatch since_start_;
  std::mutex mutex_;
  std::string things_;
  uint64_t first_ = 0;
  uint64_t done_ = 0;
  uint64_t all_ = 0;
  Stopwatch since_first_;
  std::jthread thread_;
};

/// Prints a message on standard error, in the place of any waiting line.
void tell(std::string_view message);

}  // namespace warpscope::cli
