#include "metrics/summing_error.h"

#include <cmath>

#include "base/hash.h"

namespace warpscope {
namespace {

constexpr uint64_t sums_averaged = 4;
constexpr uint64_t most_terms = 1 << 20;

/// A sum in about twice the precision of a double: `low` collects what each step rounds away.
struct CompensatedSum {
  double high = 0;
  double low = 0;

  void add(double a, double b) {
    const double product = a * b;
    const double sum = high + product;
    const double added = sum - high;
    low += (high - (sum - added)) + (product - added) + std::fma(a, b, -product);
    high = sum;
  }
  double error_of(double value) const { return ((value - high) - low) / high; }
};

double random_share(uint64_t counter) {
  return static_cast<double>(random_bits(counter) >> 11) * 0x1p-53;
}

std::vector<SummingError> work_out() {
  std::vector<SummingError> errors;
  for (uint64_t terms = 4; terms <= most_terms; terms *= 4) errors.push_back({terms, 0, 0});
  for (uint64_t index = 0; index < sums_averaged; ++index) {
    float in_float = 0;
    double in_double = 0;
    CompensatedSum exact;
    uint64_t term = 0;
    for (SummingError& error : errors) {
      for (; term < error.terms; ++term) {
        const double a = random_share(2 * (index * most_terms + term));
        const double b = random_share(2 * (index * most_terms + term) + 1);
        in_float = std::fma(static_cast<float>(a), static_cast<float>(b), in_float);
        in_double = std::fma(a, b, in_double);
        exact.add(a, b);
      }
      error.in_float =
          std::hypot(error.in_float, exact.error_of(in_float) / std::sqrt(sums_averaged));
      error.in_double =
          std::hypot(error.in_double, exact.error_of(in_double) / std::sqrt(sums_averaged));
    }
  }
  return errors;
}

}  // namespace

const std::vector<SummingError>& summing_errors() {
  static const std::vector<SummingError> errors = work_out();
  return errors;
}

int right_digits(double error) { return static_cast<int>(std::floor(-std::log10(error))); }

}  // namespace warpscope
