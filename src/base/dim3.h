#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>
#include "base/message.h"

namespace warpscope {

/// The extent of a grid or block, or an index into one.
struct Dim3 {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;

  /// Saturates instead of overflowing, so that an absurd extent still exceeds every limit.
  uint64_t volume() const;
  /// The index of the `linear`-th element of this extent; x runs fastest.
  Dim3 index_of(uint64_t linear) const;
  uint64_t linear_of(Dim3 index) const { return (uint64_t{index.z} * y + index.y) * x + index.x; }
  bool contains(Dim3 index) const { return index.x < x && index.y < y && index.z < z; }
  /// The index in this extent that is nearest to `index`.
  Dim3 nearest(Dim3 index) const;

  auto operator<=>(const Dim3&) const = default;
};

constexpr Dim3 first_index{0, 0, 0};

constexpr uint64_t ceil_div(uint64_t value, uint64_t step) { return (value + step - 1) / step; }
constexpr uint64_t round_up(uint64_t value, uint64_t step) { return ceil_div(value, step) * step; }

/// Gives a text such as "16×16", with z only if it is not 1.
std::string extent_text(Dim3 extent);
/// Gives a text such as "(3, 1)", with as many numbers as `extent` has dimensions.
std::string index_text(Dim3 index, Dim3 extent);

/// Reads "4", "4x8" or "4×8×2". `what` names the value in an error.
std::vector<uint32_t> parse_sides(std::string_view text, const Message& what);
/// Reads like parse_sides, and uses `missing` for the sides that are left out.
Dim3 parse_dim3(std::string_view text, const Message& what, uint32_t missing = 1);

}  // namespace warpscope
