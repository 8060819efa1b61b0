#pragma once

#include "kernels/library.h"
#include "sweep/survey.h"

namespace warpscope {

LaunchConfig cublas_launch(KernelLibrary& kernels, const std::string& name, Size size,
                           const arch::GpuProfile& gpu);

inline bool uses_tensor_cores(const Manifest& rung) {
  return rung.precision == "TF32" || rung.precision == "FP16";
}

/// The rungs in single precision from the lowest up, cuBLAS, and those in double precision; then
/// the rungs for tensor cores, and cuBLAS in half precision.
/// Each has its own block, and the size and card of `like` if that is a product.
std::vector<LaunchConfig> ladder_launches(KernelLibrary& kernels, const LaunchConfig& like);

/// `current`, then the same kernel with square blocks, then the rungs in single precision.
std::vector<LaunchConfig> roofline_launches(KernelLibrary& kernels, const LaunchConfig& current);

/// Some launches that are shown together, and the trials that have come in.
struct LaunchComparison {
  std::vector<LaunchConfig> launches;
  std::vector<std::shared_ptr<const Trial>> trials;  ///< by launch; null while it waits
};

struct Roofline {
  LaunchComparison points;
  arch::GpuProfile card;
  std::optional<Roofs> roofs;
  Origin roofs_origin;
};

}  // namespace warpscope
