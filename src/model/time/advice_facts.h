#pragma once

#include <cstdint>
#include <optional>

namespace warpscope {

/// A source line whose global accesses are uncoalesced: they move many more sectors than their
/// bytes would fill.
struct WastefulAccess {
  enum class Cause : uint8_t {
    scattered,     ///< Neighbouring threads access elements that lie far apart.
    narrow_block,  ///< The elements are consecutive, but each row of the block is short.
    misaligned,    ///< The elements are consecutive, but their first address is misaligned.
  };

  int line = 0;
  Cause cause = Cause::scattered;
  bool is_store = false;
  double sectors = 0;  ///< The average number of sectors per request.
  double needed_sectors = 0;
};

/// What the sampled blocks show about a kernel's behaviour. Advice is chosen from these facts, so
/// that it never suggests something that the kernel already does, or a change to something that it
/// lacks.
struct AdviceFacts {
  std::optional<WastefulAccess> most_wasteful;
  double wasted_share = 0;  ///< The fraction of all sectors that uncoalesced accesses waste.
  double local_share = 0;   ///< The fraction of all sectors that belong to local memory.
  double atomic_share = 0;  ///< The fraction of all sectors that atomics access.
  double access_bytes = 0;  ///< The average bytes per thread in one global access.

  int conflict_line = 0;           ///< The source line with the most bank conflicts.
  double shared_atomic_share = 0;  ///< The atomics' fraction of shared memory's busy time.
  double shuffle_share = 0;        ///< The fraction of that time for shuffles and barriers.

  double active_share = 1;        ///< The average fraction of a warp's lanes that are active.
  double constant_addresses = 0;  ///< The average distinct addresses in a read of constant memory.
  bool divides_integers = false;  ///< Whether an integer divisor is unknown at compile time.
  bool divides_reals = false;
  double half_slowdown = 1;              ///< How many times slower FP16 is than FP32 here.
  bool combines_before_atomics = false;  ///< Whether a warp or block combines updates first.
};

}  // namespace warpscope
