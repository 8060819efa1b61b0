#pragma once

#include "analysis/verification.h"
#include "launch/gpu.h"
#include "sim/counters.h"

namespace warpscope {

/// The smallest and the largest finite value of an array. Both are 0 if it has no finite value.
struct Range {
  double least = 0;
  double most = 0;
};

/// Finds an array's range. For a very large array, it looks at about a million evenly spaced
/// elements.
Range range_of(const Array& array);

/// What is known about one output array after a run.
struct OutputArray {
  size_t allocation = 0;
  Range range;
  std::shared_ptr<const GpuBuffer> on_device;
  /// Holds 1 for each element that the kernel wrote. It is set only after a finished emulation of a
  /// kernel that is not trusted.
  std::shared_ptr<const std::vector<uint8_t>> written;
  /// The elements never written. It is counted only if the whole grid ran.
  uint64_t unwritten = 0;
  uint64_t nans = 0;  ///< The NaNs that the kernel computed, excluding those of Fill::unset.
  uint64_t infinities = 0;
  std::vector<uint64_t> first_not_finite;  ///< The indices of the first NaNs and infinities.

  bool is_written(uint64_t element) const { return !written || (*written)[element] != 0; }
};

/// Describes each output of a launch, with its range and its non-finite values.
std::vector<OutputArray> outputs_of(const Launch& launch, const Arrays& arrays);

/// The result of running a launch in the emulator or on a GPU: its arrays, its printed output and
/// its verification. While the run is in progress, an outcome describes the blocks that have run so
/// far.
struct Outcome {
  std::shared_ptr<const Launch> launch;
  std::string device;  ///< The GPU's name. It is empty for the emulator.
  Arrays arrays;
  std::vector<OutputArray> outputs;
  uint64_t blocks_run = 0;
  uint64_t blocks_planned = 0;  ///< Smaller than the grid if only a sample of the blocks runs.
  std::optional<sim::Counters> counters;
  std::optional<Verification> verification;  ///< For the output that the launch's reference names.
  std::string printed;                       ///< The output of the kernel's printf calls.

  bool is_finished() const { return blocks_run == blocks_planned; }
  bool is_sample() const { return blocks_planned < launch->grid.volume(); }
  /// Returns the last output array, or null if the launch has none.
  std::shared_ptr<const Array> output() const {
    return outputs.empty() ? nullptr : arrays[outputs.back().allocation];
  }
};

}  // namespace warpscope
