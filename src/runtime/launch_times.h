#pragma once

#include "runtime/launch_emulation.h"

namespace warpscope::runtime {

/// How long a launch takes in the model, and how much of the GPU it leaves to other streams.
struct LaunchTime {
  double ms = 0;
  double share = 1;
};

/// The model's time for each launch of a program. A prediction takes some hundredths of a second,
/// so it is reused for a launch with the same arguments and, where the kernel's time can depend on
/// them, the same data. A kernel that keeps changing is predicted again only when the emulator's
/// counters show that it has done something new, and otherwise gets a similar launch's time.
class LaunchTimes {
 public:
  explicit LaunchTimes(DeviceContext& context) : context_(context) {}

  /// The time of an earlier launch that cannot differ from this one.
  std::optional<LaunchTime> known_time(const PendingLaunch& launch);
  /// Call this before a launch without a known time runs, while its inputs are intact.
  void before_run(const PendingLaunch& launch);
  /// Call this after that launch has run and counted its memory traffic.
  LaunchTime after_run(const PendingLaunch& launch, const LaunchStatistics& statistics);
  /// A rough time that follows from the counters alone.
  LaunchTime estimate(const PendingLaunch& launch, const LaunchStatistics& statistics) const;

 private:
  using Arguments = std::tuple<Dim3, Dim3, uint32_t, std::vector<uint8_t>>;
  /// The logarithms of a launch's sizes and counters.
  using Signature = std::array<double, 6>;

  struct Reusable {
    LaunchTime time;
    /// The arrays that the launch has read, with the versions of their contents.
    std::vector<std::pair<const RuntimeAllocation*, size_t>> inputs;
  };
  struct Predicted {
    Signature signature;
    LaunchTime time;
    double estimated_ms = 0;
  };
  struct KernelTimes {
    bool depends_on_data = true;
    std::map<Arguments, Reusable> reusable;
    std::vector<Predicted> predicted;
    uint64_t attempts = 0;
    uint64_t instructions = 0;  ///< The instructions that the emulator has executed for the kernel.
  };

  KernelTimes& times_of(const PendingLaunch& launch);
  Arguments arguments_of(const PendingLaunch& launch);
  /// Returns nothing if the model cannot follow the kernel. `statistics` is null before the run.
  std::optional<LaunchTime> predict_now(const PendingLaunch& launch,
                                        const LaunchStatistics* statistics);
  LaunchTime choose_time(const PendingLaunch& launch, const LaunchStatistics& statistics);

  DeviceContext& context_;
  std::map<const LoadedKernel*, KernelTimes> kernels_;
  std::optional<LaunchTime> before_run_;
};

}  // namespace warpscope::runtime
