#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace warpscope::model {

/// The hardware units that the model simulates. Each serves one warp at a time.
// clang-format off
enum class Unit : uint8_t {
  issue, fp32, fp64, integer, multiply, special, tensor,  // Each scheduler has its own.
  constant, barrier, l1,                                  // Each SM has one of these.
  link, l2_requests, l2_reads, dram,                      // Warps only queue requests for these.
};
// clang-format on
constexpr size_t unit_count = 14;
constexpr size_t scheduler_unit_count = 7;
constexpr size_t sm_unit_count = 10;

constexpr float barrier_cycles_per_warp = 2;

/// The cost of an instruction, a request or a stage, as the cycles for which it occupies each Unit.
struct Work {
  std::array<float, 16> cycles{};  ///< Indexed by Unit, and padded so that additions vectorize.

  float& operator[](Unit unit) { return cycles[static_cast<size_t>(unit)]; }
  float operator[](Unit unit) const { return cycles[static_cast<size_t>(unit)]; }

  Work& operator+=(const Work& other) {
    for (size_t i = 0; i < cycles.size(); ++i) cycles[i] += other.cycles[i];
    return *this;
  }
  Work operator*(double factor) const {
    Work scaled = *this;
    for (float& one : scaled.cycles) one *= static_cast<float>(factor);
    return scaled;
  }
};

}  // namespace warpscope::model
