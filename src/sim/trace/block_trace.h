#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "arch/finding.h"
#include "sim/trace/phases.h"

namespace warpscope::sim {

/// The whole run of one block. It keeps checkpoints, not events: any position is reached by
/// replaying from the checkpoint before it, so memory stays bounded however long the run is.
class BlockTrace {
 public:
  static constexpr uint64_t longest = 64'000'000;
  static constexpr size_t default_memory_bytes = 128 << 20;

  /// What happened between two checkpoints, as sets of warps. A search uses it to skip such a
  /// chunk.
  struct Summary {
    LaneMask ran = 0;
    LaneMask arrived = 0;
    std::vector<LaneMask> by_line;  ///< The warps that were on each line, or came to it.

    LaneMask on_line(int line) const {
      return static_cast<size_t>(line) < by_line.size() ? by_line[line] : 0;
    }
  };
  using Wanted = std::function<bool(const Summary&)>;
  /// Returns true to end the search at this event.
  using Visit = std::function<bool(uint64_t position, const Event&)>;

  BlockTrace(Tracer start, const std::stop_token& stop, size_t memory_bytes = default_memory_bytes);

  /// Positions run from 0 to this.
  uint64_t length() const { return length_; }
  /// Why the run ends early, if it does.
  const std::optional<Finding>& fault() const { return fault_; }
  const std::vector<Phase>& phases() const { return phases_; }
  /// The phase that is under way at `position`, or complete there.
  size_t phase_at(uint64_t position) const;
  uint64_t phase_start(size_t phase) const { return phase == 0 ? 0 : phases_[phase - 1].end; }

  const DeviceLaunch& launch() const { return checkpoints_.front().launch(); }
  const std::vector<Counters>& by_line() const { return by_line_; }
  Counters total() const;
  size_t memory_bytes() const { return memory_bytes_; }

  Tracer state_at(uint64_t position) const;
  /// Visits the events from position `from` on. Returns the position at which `visit` returned
  /// true.
  std::optional<uint64_t> search_forward(uint64_t from, const Wanted& wanted,
                                         const Visit& visit) const;
  /// Visits the events before `from`, the latest first.
  std::optional<uint64_t> search_backward(uint64_t from, const Wanted& wanted,
                                          const Visit& visit) const;

 private:
  using Events = std::shared_ptr<const std::vector<Event>>;
  /// Searches come back to the same few chunks again and again.
  struct RecentEvents {
    std::mutex mutex;
    std::deque<std::pair<size_t, Events>> chunks;
  };

  void add_checkpoint(const Tracer& state, size_t memory_limit);
  /// The events between checkpoint `chunk` and the next.
  Events events_of(size_t chunk) const;

  uint64_t interval_ = 2048;
  std::vector<Tracer> checkpoints_;
  std::vector<Summary> summaries_;
  size_t memory_bytes_ = 0;
  uint64_t length_ = 0;
  std::optional<Finding> fault_;
  std::vector<Phase> phases_;
  std::vector<Counters> by_line_;
  std::unique_ptr<RecentEvents> recent_ = std::make_unique<RecentEvents>();
};

}  // namespace warpscope::sim
