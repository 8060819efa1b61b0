#pragma once

#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include <array>
#include <bit>
#include "base/dim3.h"
#include "cuda/clock.h"
#include "cuda/device.h"
#include "cuda/nvrtc.h"
#include "launch/timing.h"

namespace warpscope::cuda {

/// The bytes of a parameter's value.
template <class Value>
std::vector<uint8_t> bytes_of_value(Value value) {
  const auto bytes = std::bit_cast<std::array<uint8_t, sizeof(Value)>>(value);
  return {bytes.begin(), bytes.end()};
}

/// The values of one call of cudaLaunchKernel.
struct KernelCall {
  Dim3 grid;
  Dim3 block;
  uint32_t shared_bytes = 0;
  std::vector<std::vector<uint8_t>> arguments;  ///< The bytes of each parameter.
};

/// A kernel that is loaded on one device, with a stream of its own. Only one thread may use it at a
/// time.
class Kernel {
 public:
  Kernel(const Gpu& device, const Compiled& compiled, const std::string& symbol);
  ~Kernel();

  /// Launches once and waits. Returns the milliseconds between events around the launch.
  double run(const KernelCall& launch);
  Timing measure(const KernelCall& launch, const Clock::Effort& effort,
                 const std::stop_token& stop);
  /// Puts a launch into the stream, and returns at once.
  void enqueue(const KernelCall& launch);
  void wait();
  /// The cudaStream_t.
  void* stream() const;
  /// Sets a `__device__` variable of the module.
  void set_global(const std::string& symbol, std::span<const uint8_t> bytes);

  int registers() const;
  uint64_t static_shared_bytes() const;
  /// The number of blocks that fit on one multiprocessor, according to the CUDA runtime.
  int blocks_per_sm(const KernelCall& launch);

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace warpscope::cuda
