#pragma once

#include <functional>

#include "cli/options.h"
#include "measure/recorder.h"

namespace warpscope::cli {

/// Collects the measurements of `record` and `sweep` in the file of -o. With --stream, it also
/// prints them for the warpscope on another machine that started this one.
class RecordingRun {
 public:
  explicit RecordingRun(const Options& options) : options_(options), recording_(options.output) {}

  void add(const Recording& part);
  /// Runs `command`, a warpscope command without the program's name, at the place of --on.
  void fetch(std::vector<std::string> command, const std::stop_token& stop);
  /// Runs `work`, and saves its measurements even if it fails or is interrupted.
  void keep_through(const std::function<void()>& work);
  const GrowingRecording& result() const { return recording_; }

 private:
  const Options& options_;
  GrowingRecording recording_;
};

}  // namespace warpscope::cli
