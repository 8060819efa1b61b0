#pragma once

#include "runtime/launch_check.h"
#include "runtime/launch_recorder.h"
#include "runtime/launch_times.h"
#include "runtime/streams.h"

namespace warpscope::runtime {

struct ActiveOperation;

/// A launch as the program has asked for it, before it is checked against the GPU's limits.
struct LaunchRequest {
  LoadedKernel& kernel;
  Dim3 grid;
  Dim3 block;
  size_t shared_bytes = 0;  ///< The dynamic shared memory of each block.
  StreamHandle stream = StreamHandle::default_stream;
  void** arguments = nullptr;  ///< A pointer to each argument's value.
  bool is_cooperative = false;
};

/// Takes each launch through its steps: the limits, the run's log, the checks, the emulator and the
/// time model.
class Launcher {
 public:
  explicit Launcher(DeviceContext& context)
      : context_(context), recorder_(context), times_(context), check_(context) {}

  /// Submits the launch to its stream. Fails for a launch that CUDA refuses.
  void launch(const LaunchRequest& request);
  void run(PendingLaunch pending, Stream& stream);
  /// From now on, each launch gets the model's prediction, and not just a quick estimate.
  void start_timing();
  bool has_heap() const { return heap_ != nullptr && !heap_->freed_at; }
  LaunchCheck& check() { return check_; }

 private:
  void check_limits(const LaunchRequest& request);
  LaunchTime check_run_and_time(PendingLaunch& pending, ActiveOperation& work);
  uint64_t heap_address();

  DeviceContext& context_;
  LaunchRecorder recorder_;
  LaunchTimes times_;
  LaunchCheck check_;
  bool is_timing_ = false;
  double estimated_until_ms_ = 0;  ///< When the last launch without a prediction ends.
  int launches_ = 0;
  RuntimeAllocation* heap_ = nullptr;
  uint64_t grid_barrier_ = 0;
};

}  // namespace warpscope::runtime
