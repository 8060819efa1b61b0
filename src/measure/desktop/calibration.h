#pragma once

#include <functional>

#include "launch/compiler.h"

namespace warpscope {

/// A launch of a kernel that takes `(const float* in, float* out, int n)`.
struct CalibrationRun {
  std::string kernel;
  Dim3 grid;
  Dim3 block;
  uint64_t elements = 0;  ///< Of each array. `in` is all ones, and `out` all zeros.
  int n = 0;
  uint32_t shared_bytes = 0;

  std::shared_ptr<const Launch> on(const DeviceCode& module, const arch::GpuProfile& gpu) const;
};

/// A launch of kernels/probes/timing.cu whose time depends on one of the model's constants, and
/// hardly on those of later probes.
struct Probe {
  std::string constant;
  CalibrationRun launch;
  double ms = 0;  ///< The runtime, once it has been measured.
};

std::vector<Probe> probes_for(const arch::GpuProfile& gpu);

/// Gives each probe's constant the value at which the model predicts that probe's time. If no
/// plausible value explains a probe's time, its constant keeps the default of the GPU's generation.
arch::GpuProfile calibrated(arch::GpuProfile gpu, Compiler& compiler, const DeviceCode& module,
                            std::span<const Probe> probes, const std::stop_token& stop);

}  // namespace warpscope
