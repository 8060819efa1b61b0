#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace warpscope {

/// The size of a problem. In a matrix multiplication, C is M×N, A is M×K and B is K×N. A side that
/// a kernel does not have is 1.
struct Size {
  uint32_t m = 1;
  uint32_t n = 1;
  uint32_t k = 1;

  /// `letter` is 'M', 'N' or 'K'.
  uint32_t& side(char letter) { return letter == 'M' ? m : letter == 'N' ? n : k; }
  uint32_t side(char letter) const { return letter == 'M' ? m : letter == 'N' ? n : k; }

  auto operator<=>(const Size&) const = default;
};

/// Reads one number for all of `sides` ("MNK", "MN" or "N"), or one for each.
Size parse_size(std::string_view text, std::string_view sides);
/// Gives "64" if all sides are equal, and otherwise "64×32×16".
std::string size_text(Size size, std::string_view sides);
/// The limit on each side: 32768 for a matrix, and 2^30 for a vector.
uint32_t longest_side(std::string_view sides);
void check_size(Size size, std::string_view sides);

}  // namespace warpscope
