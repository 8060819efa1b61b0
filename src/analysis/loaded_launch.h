#pragma once

#include "launch/compiler.h"
#include "sim/device.h"

namespace warpscope {

/// A recorded launch on an emulated device of its own.
struct LoadedLaunch {
  sim::Device device;
  std::shared_ptr<const sim::DeviceLaunch> launch;
  std::vector<uint64_t> addresses;  ///< by allocation

  /// The allocation that `address` lies in, or has run out of.
  std::optional<size_t> allocation_at(uint64_t address) const;
};

/// By allocation.
std::vector<std::shared_ptr<Array>> make_arrays(const Launch& recorded,
                                                const std::stop_token& stop);

/// With `arrays` the kernel works on those. Without, all its memory is virtual.
LoadedLaunch load_launch(const Launch& recorded, const Build& build,
                         const std::vector<std::shared_ptr<Array>>* arrays = nullptr);

/// How many instructions each warp may execute before it counts as hanging.
uint64_t instruction_budget(const Launch& recorded);

}  // namespace warpscope
