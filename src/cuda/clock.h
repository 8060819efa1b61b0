#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

#include "cuda/device.h"
#include "launch/timing.h"

namespace warpscope::cuda {

/// Times work on a GPU. It owns a stream on the calling thread's device, and the events around the
/// work.
class Clock {
 public:
  /// Puts one launch into the stream.
  using Work = std::function<void()>;
  struct Effort {
    double most_seconds;
    std::optional<double> first_ms;  ///< A runtime just measured, which saves the warm-up.
    bool uses_graph = true;
  };

  explicit Clock(const Gpu& device);
  ~Clock();

  /// The cudaStream_t.
  void* stream() const;
  /// Runs `work` once, and waits for it.
  double milliseconds_of(const Work& work);
  /// Warms up, and then takes samples. Only the GPU's work is timed, and not the host's calls.
  Timing measure(const Work& work, const Effort& effort, const std::stop_token& stop);

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace warpscope::cuda
