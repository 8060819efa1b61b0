#pragma once

#include <functional>

#include "base/stopwatch.h"
#include "launch/gpu.h"
#include "measure/recording.h"

namespace warpscope {

/// A recording of `device`, made today, that holds no measurements yet.
Recording empty_recording(const Gpu& device, std::string driver, std::string compiler);

/// Receives each part of a recording as soon as it has been measured.
using RecordingSink = std::function<void(const Recording& part)>;

/// A recording that grows part by part, and is saved as it does.
class GrowingRecording {
 public:
  /// Adds to `file` if that is a recording, and refuses any other existing file.
  /// Without a file, it is only kept in memory.
  explicit GrowingRecording(fs::path file);

  /// Refuses a part that was measured on another GPU.
  void add(const Recording& part);
  void save();
  const Recording& recording() const { return recording_; }
  size_t launches_added() const { return launches_added_; }

 private:
  fs::path file_;
  Recording recording_;
  size_t launches_added_ = 0;
  bool is_saved_ = true;
  Stopwatch since_saving_;
};

}  // namespace warpscope
