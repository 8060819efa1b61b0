#pragma once

#include <atomic>
#include <set>
#include <thread>

#include "runtime/hazards.h"
#include "runtime/host_code.h"

namespace warpscope::runtime {

class DeviceContext;

/// Follows how a program uses the host's timers. The first reading makes the launcher predict the
/// times of later launches. A timer that is stopped right after a launch, with no wait in between,
/// measures only the launch call on a GPU, and is reported as a missing synchronization.
class HostTimers {
 public:
  explicit HostTimers(DeviceContext& context) : context_(context) {}

  /// Whether on_reading() has anything to do. This needs no lock, so that most readings are quick.
  bool needs_next_reading() const { return needs_next_reading_; }
  void on_reading();
  /// Notes that the host has given the GPU a launch, a library call or a copy.
  void on_work(const AccessOrigin& origin, bool is_asynchronous);
  /// The program times its work with events, so its host timers may be meant for the calls alone.
  void on_timing_event() { latest_work_.reset(); }
  /// Notes that the program has called a function that does nothing but wait.
  void on_synchronization();
  /// Reports a reading that came before the work was awaited, unless a later reading has explained
  /// it.
  void report_early_reading();
  /// Tells the user, once, what the program's timers and events show.
  void note_modelled_times();

 private:
  struct AsynchronousWork {
    AccessOrigin origin;
    double processor_ms = 0;  ///< The thread's processor time just after the call.
  };
  struct EarlyReading {
    AccessOrigin origin;
    CallSite reading;
  };

  bool explains_early_reading(const CallSite& reading);

  DeviceContext& context_;
  std::atomic<bool> needs_next_reading_ = true;
  std::optional<std::thread::id> reader_;  ///< The thread that made the latest reading.
  bool has_seen_work_ = false;
  bool has_noted_times_ = false;
  std::optional<AsynchronousWork>
      latest_work_;                          ///< The latest asynchronous work since that reading.
  std::optional<CallSite> synchronization_;  ///< Set if no work has followed it.
  std::optional<EarlyReading> early_reading_;
  /// The CallSite::path of each reading that only paces a loop.
  std::set<size_t> loop_conditions_;
};

}  // namespace warpscope::runtime
