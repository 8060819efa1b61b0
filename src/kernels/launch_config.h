#pragma once

#include <map>
#include <memory>

#include "arch/profile.h"
#include "kernels/formula.h"
#include "kernels/kernel_spec.h"
#include "launch/launch.h"
#include "sim/device_launch.h"

namespace warpscope {

/// What to run: a plain value that the window and the command line share.
struct LaunchConfig {
  std::shared_ptr<const KernelSpec> kernel;
  Size size;
  Dim3 block;
  std::optional<Dim3> grid;  ///< a built-in kernel derives it
  uint32_t shared_bytes = 0;
  std::vector<std::string> defines;  ///< NAME=VALUE; a later one wins
  std::vector<std::string> include_folders;
  /// By parameter. Each replaces a built-in kernel's own array while the shapes agree.
  std::map<size_t, ArraySpec> inputs;
  bool small_integers = false;  ///< instead of random inputs
  bool makes_picture = false;   ///< else, a small product's inputs are such that it is a picture
  arch::GpuProfile gpu;
  uint64_t instruction_budget = sim::default_instruction_budget;

  bool operator==(const LaunchConfig&) const = default;
};

/// `kernel` with its own size and block.
LaunchConfig default_config(std::shared_ptr<const KernelSpec> kernel, arch::GpuProfile gpu);

/// The same kernel on a few small integers, so that a class can check it by hand.
LaunchConfig on_the_board(LaunchConfig config);

/// The smallest grid that has as many threads with `new_block` as `grid` has with `old_block`.
Dim3 grid_for_block(Dim3 grid, Dim3 old_block, Dim3 new_block);

/// The launch that a configuration describes, with its formulas worked out and its limits checked.
/// Making one takes no time.
struct ResolvedLaunch : Launch {
  LaunchConfig config;
  Names names;  ///< sizes, block and options

  const KernelSpec& kernel() const { return *config.kernel; }
};

enum class CardLimits : uint8_t { checked, ignored };

std::shared_ptr<const ResolvedLaunch> resolve(const LaunchConfig& config,
                                              CardLimits limits = CardLimits::checked);

/// With the macros and folders of `settings`, but none of the kernel's own.
DeviceCode module_of(const std::shared_ptr<const KernelSpec>& kernel, const LaunchConfig& settings);

}  // namespace warpscope
