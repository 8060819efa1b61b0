#pragma once

#include <array>

#include "arch/profile.h"
#include "runtime/engine_load.h"

namespace warpscope::runtime {

/// The parts of a GPU that work in parallel with each other.
enum class Engine : uint8_t { copy_in, copy_out, compute };

/// The limits that a program can set, numbered as in CUDA.
enum class DeviceLimit : unsigned {
  stack_size,
  printf_buffer_size,
  heap_size,
  nested_sync_depth,
  pending_launches,
  l2_fetch_granularity,
  persisting_l2_size,
};

/// One emulated GPU: its properties, and how busy its engines are over modelled time. All that a
/// program creates on the GPU is in a DeviceContext.
class EmulatedDevice {
 public:
  explicit EmulatedDevice(arch::GpuProfile profile) : gpu(std::move(profile)) {}

  uint64_t memory_bytes() const;
  bool has_managed_memory() const { return gpu.generation.capability >= 30; }
  bool has_cooperative_launch() const { return gpu.generation.capability >= 60; }
  size_t most_persisting_l2_bytes() const {
    return gpu.generation.capability >= 80 ? static_cast<size_t>(640 * gpu.l2_kb) : 0;
  }
  /// The value that a limit has until the program sets it. Fails for a limit that this GPU lacks.
  size_t default_limit(DeviceLimit limit) const;
  EngineLoad& load_of(Engine engine) { return engines_[static_cast<size_t>(engine)]; }

  const arch::GpuProfile gpu;
  const arch::Constants constants = gpu.constants();

 private:
  std::array<EngineLoad, 3> engines_;
};

}  // namespace warpscope::runtime
