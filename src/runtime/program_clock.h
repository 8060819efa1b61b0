#pragma once

#include <atomic>
#include <cstdint>
#include <ctime>
#include <vector>

namespace warpscope::runtime {

/// The one clock that a program sees, through CUDA's events and through the host's timers alike. It
/// runs with real time while the program's own code runs, stands still while warpscope emulates,
/// and jumps ahead by the modelled time that the host would wait for the GPU. Any thread may read
/// it, but only the thread that holds the runtime's mutex may change it.
class ProgramClock {
 public:
  /// Stops or restarts the clock for the lifetime of this object.
  class Scope {
   public:
    Scope(ProgramClock& clock, bool is_running)
        : clock_(clock), was_running_(clock.set_running(is_running)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { clock_.set_running(was_running_); }

   private:
    ProgramClock& clock_;
    bool was_running_;
  };

  /// With `is_real`, the clock never stops or jumps, and so shows how long the emulation takes.
  explicit ProgramClock(bool is_real);

  bool is_real() const { return is_real_; }
  /// The time since the program started.
  double now_ms() const { return 1e-6 * static_cast<double>(now_ns()); }
  /// The time as the system's clock `id` would show it. Returns false for an unknown clock.
  bool read(clockid_t id, timespec& time) const;
  /// The real time that is as far from now as `deadline` is on this clock.
  timespec real_deadline(const timespec& deadline) const;
  /// The host waits until then. An earlier time changes nothing.
  void advance_to(double ms);
  void advance_by(double ms) { advance_to(now_ms() + ms); }

 private:
  static constexpr int64_t is_not_stopped = -1;

  int64_t now_ns() const;
  /// Returns whether the clock was running.
  bool set_running(bool is_running);

  bool is_real_;
  std::vector<int64_t> starts_ns_;    ///< What each of the system's clocks showed at the start.
  std::atomic<int64_t> lead_ns_ = 0;  ///< How far this clock is ahead of real time while it runs.
  std::atomic<int64_t> stopped_at_ns_ = is_not_stopped;
  mutable std::atomic<int64_t> latest_ns_ = 0;  ///< No reading is earlier than one before it.
};

}  // namespace warpscope::runtime
