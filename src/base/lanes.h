#pragma once

#include <bit>
#include <cstdint>

namespace warpscope {

constexpr int warp_size = 32;

/// One bit for each lane of a warp.
using LaneMask = uint32_t;
constexpr LaneMask all_lanes = ~LaneMask{0};

constexpr LaneMask lane_bit(int lane) { return LaneMask{1} << lane; }
constexpr bool has_lane(LaneMask mask, int lane) { return ((mask >> lane) & 1U) != 0; }
constexpr LaneMask first_lanes(int count) {
  return count >= warp_size ? all_lanes : lane_bit(count) - 1;
}

/// Iterates over the lanes of a mask: `for (int lane : EachLane(mask))`.
class EachLane {
 public:
  constexpr explicit EachLane(LaneMask mask) : rest_(mask) {}
  constexpr EachLane begin() const { return *this; }
  static constexpr EachLane end() { return EachLane(0); }
  constexpr int operator*() const { return std::countr_zero(rest_); }
  constexpr void operator++() { rest_ &= rest_ - 1; }
  constexpr bool operator==(const EachLane&) const = default;

 private:
  LaneMask rest_;
};

}  // namespace warpscope
