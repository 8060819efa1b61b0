#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace warpscope::arch {

/// How the global memory accesses of a warp are combined into transactions, by compute capability.
enum class CoalescingRule : uint8_t {
  in_order,  ///< 1.0 and 1.1: lane k of a half-warp must access word k of a segment.
  segments,  ///< 1.2 and 1.3: each segment that a half-warp touches costs one transaction.
  lines,     ///< 2.x: loads fetch whole 128-byte cache lines.
  sectors,   ///< 3.0 and later: accesses move 32-byte sectors.
};

/// How shared memory is divided into banks, by compute capability.
enum class BankRule : uint8_t {
  sixteen,  ///< 1.x: 16 banks serve a half-warp at a time, with one broadcast per wavefront.
  fermi,    ///< 2.x: there are 32 banks.
  kepler,   ///< 3.x: each of 32 banks serves two words of a 256-byte row.
  modern,   ///< 5.0 and later: there are 32 banks, and wide loads can share wavefronts.
};

/// The limits and rules that all GPUs of one compute capability have in common.
struct Generation {
  int capability;  ///< The compute capability times ten, such as 86 for 8.6.
  int threads_per_block;
  int warps_per_sm;
  int blocks_per_sm;
  int registers_per_sm;
  int registers_per_thread;
  /// Registers are allocated in multiples of this number: per block on 1.x, and per warp later.
  int register_unit;
  int warp_granularity;
  int fp32_units;
  int shared_kb_per_sm;
  int shared_unit;
  /// The bytes of shared memory that the system reserves in each block. On 1.x, the kernel's
  /// parameters take shared memory too.
  int shared_reserved;
  int schedulers;

  CoalescingRule coalescing() const;
  BankRule banks() const;
  /// Returns the most bytes of shared memory that a block can use if the kernel opts in.
  int shared_per_block() const;
  std::string capability_text() const;

  bool operator==(const Generation&) const = default;
};

std::span<const Generation> generations();
std::optional<Generation> find_generation(int capability);
/// Returns the latest known generation up to `capability`, relabelled with that capability. It
/// stands in for a GPU that the table does not list.
Generation nearest_generation(int capability);

}  // namespace warpscope::arch
