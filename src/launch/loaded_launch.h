#pragma once

#include "launch/compiler.h"
#include "sim/device.h"

namespace warpscope {

/// A launch on an emulated device of its own.
struct LoadedLaunch {
  sim::Device device;
  std::shared_ptr<const sim::DeviceLaunch> launch;
  std::vector<uint64_t> addresses;  ///< by allocation

  /// The allocation that `address` lies in, or has run out of.
  std::optional<size_t> allocation_at(uint64_t address) const;
};

/// Gives an emulator's launch its grid and block, and the rules of `gpu`.
void configure(sim::DeviceLaunch& running, const arch::GpuProfile& gpu, Dim3 grid, Dim3 block,
               uint32_t shared_bytes);

/// Copies as much of `bytes` as the parameter has room for, and returns the parameter's place.
std::span<uint8_t> set_parameter(sim::DeviceLaunch& running, size_t index,
                                 std::span<const uint8_t> bytes);

/// The initial contents of the launch's allocations.
std::vector<std::shared_ptr<Array>> make_arrays(const Launch& launch, const std::stop_token& stop);

/// With `arrays` the kernel works on those. Without, all its memory is virtual.
LoadedLaunch load_launch(const Launch& launch, const Build& build,
                         const std::vector<std::shared_ptr<Array>>* arrays = nullptr);

/// How many instructions each warp may execute before it counts as hanging.
uint64_t instruction_budget(const Launch& launch);

}  // namespace warpscope
