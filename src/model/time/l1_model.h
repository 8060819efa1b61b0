#pragma once

#include "model/time/sampling.h"

namespace warpscope::model {

/// The L1 miss rates of one site, each as a fraction from 0 to 1.
struct MissRates {
  double sectors = 1;
  double lines = 1;  ///< The fraction of cache lines in which some sector is missing.
  /// The fraction of requests that wait for their own or another warp's miss.
  double requests = 1;
};

/// Returns the miss rates of each site. They come from a simulated cache, on which the warps of the
/// blocks that share an SM take turns, one stage at a time.
std::vector<MissRates> l1_miss_rates(const SampledLaunch& sampled, const Samples& samples,
                                     double l1_bytes, double waves);

/// Returns how often the blocks of one SM fetch each sector on average, if they have `bytes` of
/// cache.
double fetches_per_sector(const SampledLaunch& sampled, const Samples& samples, double bytes);

}  // namespace warpscope::model
