#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <map>

namespace warpscope::runtime {

struct LiveKernel;

/// What a program has asked for that changes no result: how the host waits, and how a
/// multiprocessor divides its memory between L1 and shared memory, which does change occupancy.
struct Preferences {
  unsigned device_flags = 0;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::map<const LiveKernel*, cudaFuncCache> kernel_caches;
  std::map<const LiveKernel*, int> carveouts;

  int carveout_of(const LiveKernel& kernel) const {
    const auto own = carveouts.find(&kernel);
    return own == carveouts.end() ? cudaSharedmemCarveoutDefault : own->second;
  }

  /// The kernel's carveout comes first, then its cache preference, and then the device's.
  int shared_memory_percent(const LiveKernel& kernel) const {
    constexpr std::array by_cache_preference{100, 100, 0, 50};
    if (const int carveout = carveout_of(kernel); carveout >= 0) return carveout;
    const auto own = kernel_caches.find(&kernel);
    const bool has_own = own != kernel_caches.end() && own->second != cudaFuncCachePreferNone;
    return by_cache_preference[has_own ? own->second : cache];
  }
};

}  // namespace warpscope::runtime
