#pragma once

#include "draw/figure.h"
#include "session/results.h"

namespace warpscope {

/// Animates from the figure on screen to the next one. If the figure changes again meanwhile, the
/// new animation starts from where the shapes are, so no input has to wait.
class Motion {
 public:
  /// Returns what to paint for `figure`, which was drawn from `results`. `seconds` have passed
  /// since the last call, and a whole animation takes `duration` seconds.
  const Figure& follow(const Figure& figure, const Results& results, double seconds,
                       double duration);
  bool is_running() const { return share_ < 1; }

 private:
  /// A change in any of these starts an animation. Other changes, such as a zoom, show at once.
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
