#pragma once

#include <optional>
#include <vector>

#include "kernels/launch_config.h"
#include "launch/measurements.h"
#include "measure/cpu_matmul.h"
#include "measure/speed.h"

namespace warpscope {

class GpuRun;

/// The times of a square matrix multiplication on the GPU: of the kernel alone, and from the first
/// copy to the last with each kind of host memory.
struct SizeTimes {
  uint32_t side;
  double kernel_ms;
  double pageable_ms;
  double pinned_ms;

  bool operator==(const SizeTimes&) const = default;
};

struct TransferTimes {
  RoundTrip pageable{};
  RoundTrip pinned{};
  std::vector<SizeTimes> by_size;  ///< Only for a matrix multiplication.

  bool operator==(const TransferTimes&) const = default;
};

struct Transfer {
  Origin origin;
  std::shared_ptr<const Launch> launch;
  TransferTimes times;
};

/// The time from the start of the first copy to the end of the last.
double milliseconds_with_copies(const RoundTrip& trip);

Transfer measure_transfer(GpuRun& gpu, const LaunchConfig& config, const std::stop_token& stop);

/// Predicts the kernel's times, and derives those of the copies from the GPU's link bandwidth.
Transfer predict_transfer(const LaunchConfig& config, const Predict& predict);

/// The smallest size from which on the GPU, copies from pageable memory included, beats the CPU
/// at every size that both were timed at.
std::optional<uint32_t> break_even_size(const std::vector<SizeTimes>& gpu,
                                        const std::vector<CpuTime>& cpu);

}  // namespace warpscope
