#pragma once

#include <vector>

namespace warpscope {

struct Timing {
  double median_ms = 0;
  double spread = 0;  ///< The interquartile range of the samples, as a share of the median.
  int samples = 0;
  bool throttled = false;  ///< The GPU lowered its clock because of power or heat.

  bool operator==(const Timing&) const = default;
};

/// Collects the times of one launch, and decides when there are enough.
class Sampler {
 public:
  explicit Sampler(double most_seconds) : most_seconds_(most_seconds) {}

  /// Adds a sample. `launch_ms` is one launch's runtime, and measuring it took `spent_seconds`.
  void add(double launch_ms, double spent_seconds);
  /// True once the time is used up, or once a fifth of it is used and the spread is small.
  bool has_enough() const;
  Timing timing() const;

 private:
  double most_seconds_;
  double spent_seconds_ = 0;
  std::vector<double> sorted_ms_;
};

}  // namespace warpscope
