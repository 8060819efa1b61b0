#pragma once

#include <atomic>
#include <exception>

#include "measure/guarded_run.h"
#include "resources/resources.h"
#include "session/launch_key.h"
#include "session/query.h"

namespace warpscope {

/// Does the work of a session's queries on a GPU. Each call holds the GPU's lock, so any thread may
/// call.
class GpuWork {
 public:
  struct Order {
    Gpu device;
    LaunchKey launch;  ///< The launch for the GPU that the scene has chosen.
    /// What the launch was made from. The work makes it again for `device`, and perhaps smaller.
    Uncompared<LaunchConfig> config;
    bool needs_trial_run = false;
    /// All the parts that are wanted of this launch, so that an untrusted kernel runs only once.
    Uncompared<NeedSet> parts;

    bool is_trusted() const { return launch.launch()->code.is_trusted; }
    bool operator==(const Order&) const = default;
  };

  /// With `is_live`, launches are scaled down to longest_live_launch_ms, and measurements are
  /// shorter.
  GpuWork(Resources& resources, bool is_live) : resources_(resources), is_live_(is_live) {}

  Outcome outcome(const Order& order, const std::stop_token& stop);
  ScheduledLaunch schedule(const Order& order, const std::stop_token& stop);
  Transfer transfer(const Order& order, const std::stop_token& stop);
  /// Goes on measuring a trusted kernel for as long as set_repeating() says so.
  Speed speed(const Order& order, const WorkContext<Speed>& context);
  void set_repeating(bool repeats) { repeats_ = repeats; }

 private:
  struct Runs {
    GpuRun pictured;
    GpuRun timed;
    GpuRun probe;
  };
  struct Guarded {
    Order order;
    NeedSet unclaimed;
    GuardedResult result;
    std::exception_ptr failure;
  };

  Runs& runs_on(const Gpu& device);
  LaunchConfig affordable(const Order& order, const std::stop_token& stop);
  /// Runs the order in a child process. Each of the order's parts may take the result once.
  GuardedResult guarded(const Order& order, Needs part, const std::stop_token& stop);
  /// A GPU does not tell which elements a kernel left out, so the emulator is asked.
  Outcome with_written_masks(Outcome outcome, const std::stop_token& stop);

  Resources& resources_;
  bool is_live_;
  std::atomic<bool> repeats_ = false;
  // The GPU's lock guards these members.
  std::optional<Runs> runs_;
  std::deque<Guarded> guarded_;
};

}  // namespace warpscope
