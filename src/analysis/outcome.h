#pragma once

#include "analysis/verification.h"
#include "launch/gpu.h"
#include "sim/counters.h"

namespace warpscope {

/// The least and the greatest finite value of an array; both 0 where it has none.
struct Range {
  double least = 0;
  double most = 0;
};

/// Of a very large array, from a million elements spread over it.
Range range_of(const Array& array);

/// What is known of one of a launch's outputs.
struct OutputArray {
  size_t allocation = 0;
  Range range;
  std::shared_ptr<const GpuBuffer> on_device;
  /// For each element, 1 if the kernel wrote it. Only a finished emulation has this, and only of
  /// code that is not trusted.
  std::shared_ptr<const std::vector<uint8_t>> written;
  uint64_t unwritten = 0;  ///< how many are 0, where the whole grid has run
  uint64_t nans = 0;       ///< that the kernel made, unlike Fill::unset
  uint64_t infinities = 0;
  std::vector<uint64_t> first_not_finite;  ///< the indices of some of both

  bool is_written(uint64_t element) const { return !written || (*written)[element] != 0; }
};

/// With their ranges.
std::vector<OutputArray> outputs_of(const Launch& launch, const Arrays& arrays);

/// What came of a run, or of its first part.
struct Outcome {
  std::shared_ptr<const Launch> launch;
  std::string device;  ///< the GPU's name; empty for the emulator
  Arrays arrays;
  std::vector<OutputArray> outputs;
  uint64_t blocks_run = 0;
  uint64_t blocks_planned = 0;  ///< fewer than the grid has, where only a sample runs
  std::optional<sim::Counters> counters;
  std::optional<Verification> verification;  ///< of the output that the launch's reference names
  std::string printed;                       ///< by the kernel's printf

  bool is_finished() const { return blocks_run == blocks_planned; }
  bool is_sample() const { return blocks_planned < launch->grid.volume(); }
  /// The last; null for a launch that has none.
  std::shared_ptr<const Array> output() const {
    return outputs.empty() ? nullptr : arrays[outputs.back().allocation];
  }
};

}  // namespace warpscope
