#pragma once

#include "runtime/history.h"
#include "runtime/launch_check.h"
#include "runtime/launch_times.h"
#include "runtime/streams.h"

namespace warpscope::runtime {

struct Underway;

/// What a launch goes by in the journal, if it fails.
constexpr const char* launch_name = "<<<>>>";

struct LaunchWish {
  const void* function = nullptr;
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  void** arguments = nullptr;
  bool is_cooperative = false;
};

class Launcher {
 public:
  explicit Launcher(Runtime& runtime)
      : runtime_(runtime), history_(runtime), times_(runtime), check_(runtime) {}

  /// Throws Failure for a launch that CUDA refuses.
  void launch(const LaunchWish& wish);
  /// On one multiprocessor.
  int resident_blocks(LiveKernel& kernel, int threads, size_t dynamic_shared_bytes);
  /// From now on, each launch gets the model's prediction, and not just a quick estimate.
  void start_timing();
  bool has_heap() const { return heap_ != nullptr && !heap_->freed_at; }
  LaunchCheck& check() { return check_; }

 private:
  void check_limits(LiveKernel& kernel, const LaunchWish& wish, const ProgramLaunch& shape);
  void run(PendingLaunch pending, Stream& stream);
  LaunchTime check_run_and_time(PendingLaunch& pending, Underway& work);
  uint64_t heap_address();

  Runtime& runtime_;
  History history_;
  LaunchTimes times_;
  LaunchCheck check_;
  bool is_timing_ = false;
  double estimated_until_ms_ = 0;  ///< When the last launch without a prediction ends.
  int launches_ = 0;
  LiveAllocation* heap_ = nullptr;
  uint64_t grid_barrier_ = 0;
};

}  // namespace warpscope::runtime
