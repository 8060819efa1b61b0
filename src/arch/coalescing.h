#pragma once

#include <vector>

#include "arch/generation.h"
#include "arch/warp_access.h"

namespace warpscope::arch {

constexpr uint32_t sector_bytes = 32;
constexpr uint32_t line_bytes = 128;

/// One aligned piece of global memory that is transferred for some lanes of a warp.
struct Transaction {
  uint64_t address;
  uint32_t bytes;
  LaneMask lanes;
};

/// Returns the transactions in which global memory serves `access`.
std::vector<Transaction> coalesce(CoalescingRule rule, const WarpAccess& access);
/// Returns the total size of those transactions in 32-byte sectors, without allocating memory.
uint32_t sectors_moved(CoalescingRule rule, const WarpAccess& access);
/// Returns the number of distinct bytes that the lanes requested.
uint32_t bytes_used(const WarpAccess& access);

}  // namespace warpscope::arch
