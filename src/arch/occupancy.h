#pragma once

#include <array>
#include <string>
#include <vector>

#include "arch/profile.h"
#include "base/message.h"

namespace warpscope::arch {

/// What one block asks for.
struct Demand {
  int threads = 0;
  int registers = 0;  ///< for each thread
  int shared_bytes = 0;
  int parameter_bytes = 0;  ///< 1.x keeps them in shared memory
};

enum class Resource : uint8_t { slots, warps, registers, shared };
constexpr std::array all_resources{Resource::slots, Resource::warps, Resource::registers,
                                   Resource::shared};

/// "slots", "warps", "registers" or "shared"
std::string name_of(Resource resource);

/// How many blocks one multiprocessor holds at once.
struct Occupancy {
  int blocks = 0;
  double share = 0;  ///< of its warp slots
  // What a block really takes, after rounding up.
  int block_warps = 0;
  int block_registers = 0;
  int block_shared_bytes = 0;
  std::array<int, 4> allowed{};  ///< blocks, by Resource

  std::vector<Resource> limited_by() const;
};

/// A block that needs more than 48 KB of shared memory is taken to have opted in.
Occupancy occupancy_of(const Generation& generation, const Demand& demand);

/// The shared memory in KB that a multiprocessor sets aside when a kernel prefers `percent` of the
/// most. From compute capability 7.0, that is the next supported size that also holds one block.
int carveout_kb(const Generation& generation, int percent, const Demand& demand);

/// For a demand of which no block fits: the limit that it breaks, and the way out.
Message why_nothing_fits(const GpuProfile& gpu, const Demand& demand);

}  // namespace warpscope::arch
