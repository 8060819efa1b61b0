#pragma once

#include <array>
#include <optional>

#include "cuda/kernel.h"
#include "launch/measurements.h"
#include "launch/memory.h"

namespace warpscope::cuda {

/// An allocation that a round trip copies to the GPU, back from it, or both.
struct TransferredArray {
  std::span<const uint8_t> bytes;
  std::span<const Pointer> pointers;
  bool is_copied_in;
  bool is_copied_out;
};

/// Times the five steps of a small CUDA program several times, and returns the round trip of median
/// length. Each trip allocates new buffers for `arrays`, but uses the same `textures`.
RoundTrip round_trip(Kernel& kernel, const KernelCall& launch,
                     std::span<const Parameter> parameters,
                     const std::vector<TransferredArray>& arrays, const PointerValue& textures,
                     HostMemory memory);

}  // namespace warpscope::cuda
