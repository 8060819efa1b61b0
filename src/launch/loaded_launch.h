#pragma once

#include "launch/compiler.h"
#include "sim/device.h"

namespace warpscope {

/// A launch that has been loaded into an emulated device of its own, and is ready to run.
struct LoadedLaunch {
  sim::Device device;
  std::shared_ptr<const sim::DeviceLaunch> launch;
  std::vector<uint64_t> addresses;  ///< The address of each allocation.

  /// The allocation that `address` lies in, or whose bounds it has overrun.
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

/// The kernel works on `arrays` if they are given. Otherwise its memory is generated on demand.
LoadedLaunch load_launch(const Launch& launch, const Build& build,
                         const std::vector<std::shared_ptr<Array>>* arrays = nullptr);

/// How many instructions each warp may execute before it counts as hanging.
uint64_t instruction_budget(const Launch& launch);

}  // namespace warpscope
