#include "measure/gpu_run.h"

#include <algorithm>

namespace warpscope {

Outcome outcome_of(const Gpu& gpu, const std::shared_ptr<const Launch>& launch,
                   const FetchedArrays& fetched, const VerifyOptions& options,
                   const std::stop_token& stop) {
  Outcome outcome{.launch = launch,
                  .device = gpu.profile.full_name,
                  .arrays = fetched.arrays,
                  .outputs = outputs_of(*launch, fetched.arrays),
                  .blocks_run = launch->grid.volume(),
                  .blocks_planned = launch->grid.volume()};
  for (OutputArray& output : outcome.outputs) {
    if (output.allocation < fetched.buffers.size())
      output.on_device = fetched.buffers[output.allocation];
  }
  if (launch->reference) outcome.verification = verify(*launch, outcome.arrays, options, stop);
  return outcome;
}

Speed speed_of(const Gpu& gpu, std::shared_ptr<const Launch> launch, const Timing& timing) {
  const arch::GpuProfile& profile = gpu.profile;
  return {Origin{Source::measured, profile.full_name}, std::move(launch), timing,
          profile.peak_gflops(), profile.dram_gb_per_s};
}

std::shared_ptr<const Launch> resolve_for(const Gpu& gpu, LaunchConfig config) {
  config.gpu = gpu.profile;
  return make_launch(config);
}

void GpuRun::load(const LaunchConfig& config, const std::stop_token& stop) {
  const auto launch = resolve_for(device_, config);
  launch_ = nullptr;
  runner_->load(launch, stop);
  launch_ = launch;
}

Outcome GpuRun::run(const VerifyOptions& options, const std::stop_token& stop) {
  runner_->run();
  return outcome_of(device_, launch_, runner_->fetch(), options, stop);
}

Speed GpuRun::measure(double most_seconds, const std::stop_token& stop) {
  return speed_of(device_, launch_, runner_->measure(most_seconds, stop));
}

size_t largest_affordable(const std::vector<double>& work, double most_ms,
                          const std::function<double(size_t)>& time) {
  // Small launches leave the GPU partly idle, so an estimate from one errs on the safe side.
  for (size_t level = work.size() - 1; level > 0; --level) {
    const double ms_per_work = time(level) / work[level];
    if (ms_per_work * work.front() <= most_ms) return 0;
    if (ms_per_work * work[level - 1] > most_ms) return level;
  }
  return 0;
}

Size affordable_size(GpuRun& probe, const LaunchConfig& config, double most_ms,
                     const std::stop_token& stop) {
  const auto work_of = [](Size size) { return static_cast<double>(size.m) * size.n * size.k; };
  // No GPU needs long for this much work, even with blocks of one thread.
  constexpr double surely_quick = 1 << 21;
  std::vector<Size> sizes{config.size()};
  std::vector<double> work{work_of(config.size())};
  while (work.back() > surely_quick) {
    const Size last = sizes.back();
    sizes.push_back({(last.m + 1) / 2, (last.n + 1) / 2, (last.k + 1) / 2});
    work.push_back(work_of(sizes.back()));
  }
  return sizes[largest_affordable(work, most_ms, [&](size_t level) {
    LaunchConfig smaller = config;
    smaller.set_size(sizes[level]);
    smaller.grid.reset();
    probe.load(smaller, stop);
    const double first_ms = probe.runner().run();
    return first_ms > 5 ? first_ms : std::min(first_ms, probe.runner().run());
  })];
}

}  // namespace warpscope
