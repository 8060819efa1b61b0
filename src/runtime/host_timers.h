#pragma once

#include <atomic>
#include <set>
#include <thread>

#include "runtime/hazards.h"
#include "runtime/host_code.h"

namespace warpscope::runtime {

class Runtime;

/// Follows how a program uses the host's timers. The first reading makes the launcher predict the
/// times of later launches. A timer that is stopped right after a launch, with no wait in between,
/// measures only the launch call on a GPU, and is reported as a missing synchronization.
class HostTimers {
 public:
  explicit HostTimers(Runtime& runtime) : runtime_(runtime) {}

  /// Whether on_reading() has anything to do. This needs no lock, so that most readings are quick.
  bool needs_next_reading() const { return needs_next_reading_; }
  void on_reading();
  /// The host has given the GPU a launch, a library call or a copy.
  void on_work(const Doer& doer, bool is_asynchronous);
  /// The program times its work with events, so its host timers may be meant for the calls alone.
  void on_timing_event() { unawaited_.reset(); }
  /// The program has called a function that does nothing but wait.
  void on_synchronization();
  /// Reports a suspect reading that no later one has explained.
  void report_suspect();

 private:
  struct Unawaited {
    Doer doer;
    double processor_ms = 0;  ///< The thread's processor time just after the call.
  };
  struct Suspect {
    Doer doer;
    CallSite reading;
  };

  bool explains_suspect(const CallSite& reading);

  Runtime& runtime_;
  std::atomic<bool> needs_next_reading_ = true;
  std::optional<std::thread::id> reader_;  ///< The thread that made the latest reading.
  bool has_seen_work_ = false;
  std::optional<Unawaited> unawaited_;       ///< The latest asynchronous work since that reading.
  std::optional<CallSite> synchronization_;  ///< Set if no work has followed it.
  std::optional<Suspect> suspect_;
  std::set<size_t> loop_conditions_;  ///< By CallSite::path, the readings that only pace a loop.
};

}  // namespace warpscope::runtime
