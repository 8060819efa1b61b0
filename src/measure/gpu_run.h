#pragma once

#include "analysis/outcome.h"
#include "kernels/launch_config.h"
#include "launch/gpu.h"
#include "measure/speed.h"

namespace warpscope {

/// Makes an outcome of the arrays that came back from `gpu`, and verifies it if the launch has a
/// reference.
Outcome outcome_of(const Gpu& gpu, const std::shared_ptr<const Launch>& launch,
                   const FetchedArrays& fetched, const VerifyOptions& options,
                   const std::stop_token& stop);
Speed speed_of(const Gpu& gpu, std::shared_ptr<const Launch> launch, const Timing& timing);

/// The launch that `config` describes, with the profile of `gpu` in the place of its own.
std::shared_ptr<const Launch> resolve_for(const Gpu& gpu, LaunchConfig config);

/// Runs trusted kernels on one GPU. Only one thread may use it at a time.
class GpuRun {
 public:
  GpuRun(Gpus& gpus, Compiler& compiler, Gpu device)
      : device_(std::move(device)), runner_(gpus.open(device_, compiler)) {}

  const Gpu& device() const { return device_; }
  GpuRunner& runner() { return *runner_; }

  /// Compiles the kernel for this GPU, and uploads the arrays.
  void load(const LaunchConfig& config, const std::stop_token& stop);
  /// Null unless the latest load() has worked.
  const std::shared_ptr<const Launch>& launch() const { return launch_; }

  /// Launches once, fetches the result and verifies it. Call it first after load().
  Outcome run(const VerifyOptions& options, const std::stop_token& stop);
  Speed measure(double most_seconds, const std::stop_token& stop);

 private:
  Gpu device_;
  std::unique_ptr<GpuRunner> runner_;
  std::shared_ptr<const Launch> launch_;
};

/// A running kernel cannot be cancelled, and a desktop's watchdog ends one that runs for long.
constexpr double longest_live_launch_ms = 100;

/// The launch's size, halved until a launch is expected to take at most `most_ms`.
/// It times smaller launches on `probe` to find out.
Size affordable_size(GpuRun& probe, const LaunchConfig& config, double most_ms,
                     const std::stop_token& stop);

/// The rule behind affordable_size. `work` has the amount for each size, from the wanted one down;
/// `time(i)` runs one and gives milliseconds. Returns the index to use.
size_t largest_affordable(const std::vector<double>& work, double most_ms,
                          const std::function<double(size_t)>& time);

}  // namespace warpscope
