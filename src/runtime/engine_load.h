#pragma once

#include <map>

namespace warpscope::runtime {

/// How busy one of the GPU's engines is over modelled time. Work that needs only a share of the
/// engine overlaps with other work, as small kernels of different streams do.
class EngineLoad {
 public:
  /// Places work at the earliest time from `ready_ms` on at which it fits, and returns that time.
  double reserve(double ready_ms, double ms, double share);
  /// No later work can start before `ms`.
  void forget_before(double ms);

 private:
  std::map<double, double> load_from_{{0, 0}};  ///< Each load holds until the next entry's time.
};

}  // namespace warpscope::runtime
