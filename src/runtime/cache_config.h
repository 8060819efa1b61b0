#pragma once

#include <array>
#include <map>

namespace warpscope::runtime {

struct LoadedKernel;

/// Numbered as in CUDA.
enum class CachePreference : unsigned { none, shared_memory, l1, equal };

/// How the program wants an SM to divide its memory between the L1 cache and shared memory. This
/// changes a kernel's occupancy, but not its results.
struct CacheConfig {
  static constexpr int no_carveout = -1;

  CachePreference of_device = CachePreference::none;
  std::map<const LoadedKernel*, CachePreference> by_kernel;
  std::map<const LoadedKernel*, int> carveouts;  ///< The percentage for shared memory.

  int carveout_of(const LoadedKernel& kernel) const {
    const auto own = carveouts.find(&kernel);
    return own == carveouts.end() ? no_carveout : own->second;
  }

  /// The kernel's carveout comes first, then its cache preference, and then the device's.
  int shared_memory_percent(const LoadedKernel& kernel) const {
    constexpr std::array by_preference{100, 100, 0, 50};
    if (const int carveout = carveout_of(kernel); carveout != no_carveout) return carveout;
    const auto own = by_kernel.find(&kernel);
    const bool has_own = own != by_kernel.end() && own->second != CachePreference::none;
    return by_preference[static_cast<size_t>(has_own ? own->second : of_device)];
  }
};

}  // namespace warpscope::runtime
