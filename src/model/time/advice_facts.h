#pragma once

#include <cstdint>
#include <optional>

namespace warpscope {

/// A line whose global accesses move many more sectors than their bytes would fill.
struct WastefulAccess {
  enum class Cause : uint8_t {
    scattered,     ///< neighbouring threads access elements that lie far apart
    narrow_block,  ///< they access neighbouring elements, but a row of the block is short
    misaligned,    ///< they do so from an address that this GPU cannot serve in one piece
  };

  int line = 0;
  Cause cause = Cause::scattered;
  bool is_store = false;
  double sectors = 0;  ///< for each request
  double needed_sectors = 0;
};

/// What a kernel does already, as its sampled blocks show. Advice is chosen by these facts, so that
/// it never asks for what is done, nor for a change to something that the kernel does not have.
struct AdviceFacts {
  std::optional<WastefulAccess> most_wasteful;
  double wasted_share = 0;  ///< of all sectors, on that line and others like it
  double local_share = 0;   ///< of the sectors
  double atomic_share = 0;  ///< of the sectors
  double access_bytes = 0;  ///< that a thread moves with one global access, on average

  int conflict_line = 0;           ///< with the most bank conflicts
  double shared_atomic_share = 0;  ///< of the time that shared memory is busy
  double shuffle_share = 0;        ///< the same, for shuffles and barriers

  double active_share = 1;        ///< of a warp's lanes
  double constant_addresses = 0;  ///< different ones in a warp's read of constant memory
  bool divides_integers = false;  ///< by a value that the compiler does not know
  bool divides_reals = false;
  double half_slowdown = 1;              ///< of its FP16 arithmetic against FP32, on this GPU
  bool combines_before_atomics = false;  ///< within a warp or a block
};

}  // namespace warpscope
