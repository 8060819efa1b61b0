#pragma once

#include <array>
#include <string>
#include <vector>

#include "arch/profile.h"
#include "base/message.h"

namespace warpscope::arch {

/// The resources of an SM that one block requires.
struct BlockDemand {
  int threads = 0;
  int registers = 0;  ///< Registers per thread.
  int shared_bytes = 0;
  int parameter_bytes = 0;  ///< Compute capability 1.x keeps the parameters in shared memory.
};

/// The resources of an SM that can limit occupancy. `slots` is the limit on resident blocks.
enum class Resource : uint8_t { slots, warps, registers, shared };
constexpr std::array all_resources{Resource::slots, Resource::warps, Resource::registers,
                                   Resource::shared};

/// Returns "slots", "warps", "registers" or "shared".
std::string name_of(Resource resource);

/// The theoretical occupancy of a kernel: how many of its blocks can be resident on one SM at once,
/// and which resources limit that number.
struct Occupancy {
  int blocks = 0;
  double share = 0;  ///< The fraction of the SM's warp slots that those blocks fill.
  // These are the resources that one block is allocated, after rounding up to the allocation units.
  int block_warps = 0;
  int block_registers = 0;
  int block_shared_bytes = 0;
  std::array<int, 4> allowed{};  ///< For each Resource, the number of blocks that it has room for.

  std::vector<Resource> limited_by() const;
};

/// Computes the theoretical occupancy. A kernel that needs more than 48 KB of shared memory per
/// block is assumed to have opted in.
Occupancy occupancy_of(const Generation& generation, const BlockDemand& demand);

/// Returns the shared memory carveout in KB for a kernel that prefers `percent` of the maximum.
/// From compute capability 7.0, the carveout is the next supported size that also holds one block.
int carveout_kb(const Generation& generation, int percent, const BlockDemand& demand);

/// Explains which limit a block exceeds, and what to change. Call it only if no block fits on an
/// SM.
Message why_nothing_fits(const GpuProfile& gpu, const BlockDemand& demand);

}  // namespace warpscope::arch
