#pragma once

#include <cstdint>
#include <vector>

namespace warpscope {

/// The relative error of a dot product of numbers from 0 to 1, added in order with fused
/// multiply-adds as in a matrix multiplication. It is the root mean square over several such sums.
struct SummingError {
  uint64_t terms;
  double in_float;
  double in_double;
};

/// Returns the errors for 4, 16, 64 … terms. The inputs are seeded, so they are computed only once.
const std::vector<SummingError>& summing_errors();

/// Returns the number of correct decimal digits in a value with this relative error.
int right_digits(double error);

}  // namespace warpscope
