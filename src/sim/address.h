#pragma once

#include <cstdint>

#include "base/hash.h"

/// The emulator's generic address space. Each buffer has a region of its own, far from all others,
/// so an overrun can never land in a neighbour.
namespace warpscope::sim {

constexpr int region_shift = 40;

constexpr uint64_t region_address(uint32_t region) { return uint64_t{region} << region_shift; }
/// The region that starts nearest to `address`, which may lie a little before it.
constexpr uint32_t region_of(uint64_t address) {
  return (address + (uint64_t{1} << (region_shift - 1))) >> region_shift;
}
constexpr int64_t offset_in_region(uint64_t address) {
  return static_cast<int64_t>(address - region_address(region_of(address)));
}

constexpr uint32_t first_buffer_region = 1;
constexpr uint32_t shared_region = 0x7f01;
constexpr uint32_t local_region = 0x7f02;
constexpr uint32_t constant_region = 0x7f03;
constexpr uint32_t param_region = 0x7f04;
constexpr uint32_t function_region = 0x7f05;

/// A function has the same address in all kernels and builds of a module, so that one kernel can
/// leave a function pointer for another.
constexpr uint64_t function_address(std::string_view symbol) {
  return region_address(function_region) + 16 * (random_bits(text_hash(symbol)) >> 30);
}

/// A program's host memory lies below this address, including the memory that it shares with a
/// device.
constexpr uint64_t end_of_host_memory = uint64_t{1} << 47;
/// The device of a running program starts at the first of these regions, and a device that replays
/// one of its launches at the second. An address of one is invalid on the other, and on the host.
constexpr uint32_t first_live_region = 0x4000;
constexpr uint32_t first_repeated_region = 0x100;

/// Where the driver would keep shared memory for cooperative groups. The emulator has none there.
constexpr uint32_t reserved_shared_offset = 0x7ff00000;

/// In a -G build, a pointer into a shared, local or constant array carries a *tag* in its region:
/// the array's number, counted from 1. An access can then be checked against that array's bounds.
/// The low word stays the offset in the state space, so the layout is unchanged.
constexpr uint32_t first_space_region = 0x7f00;
constexpr uint64_t array_tag(uint32_t number) { return region_address(8 * number); }
constexpr uint32_t array_number(uint32_t region) {
  return region < first_space_region ? 0 : (region - first_space_region) / 8;
}
constexpr uint32_t untagged(uint32_t region) { return region - 8 * array_number(region); }

}  // namespace warpscope::sim
