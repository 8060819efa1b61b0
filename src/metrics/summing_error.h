#pragma once

#include <cstdint>
#include <vector>

namespace warpscope {

/// The relative error of a sum of products of numbers from 0 to 1, added in order with fused
/// multiply-adds as a product's kernel does. It is the root mean square over several such sums.
struct SummingError {
  uint64_t terms;
  double in_float;
  double in_double;
};

/// For 4, 16, 64 … terms. The inputs are seeded, so they are worked out only once.
const std::vector<SummingError>& summing_errors();

/// The decimal digits that a relative `error` leaves right.
int right_digits(double error);

}  // namespace warpscope
