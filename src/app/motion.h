#pragma once

#include "draw/figure.h"
#include "session/results.h"

namespace warpscope {

/// Leads from the figure on screen to the next one. A change in between starts from where things
/// are, so nothing waits for it.
class Motion {
 public:
  /// What to paint for `figure`, which was drawn from `results`, `seconds` after the last call.
  /// A change takes `duration` seconds.
  const Figure& follow(const Figure& figure, const Results& results, double seconds,
                       double duration);
  bool is_running() const { return share_ < 1; }

 private:
  /// A change in any of these moves things. Others, such as a zoom, take effect at once.
  struct Cause {
    std::shared_ptr<const sim::Moment> moment;
    std::shared_ptr<const Launch> launch;
    std::shared_ptr<const DataFlow> flow;
    double launch_time = 0;
    Dim3 thread;

    bool operator==(const Cause&) const = default;
  };

  Cause cause_;
  Figure start_;
  Figure shown_;
  double share_ = 1;
};

}  // namespace warpscope
