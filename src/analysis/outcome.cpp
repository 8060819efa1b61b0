#include "analysis/outcome.h"

#include <cmath>

namespace warpscope {
namespace {

void find_not_finite(const Array& array, OutputArray& output) {
  constexpr size_t most_listed = 256;
  for (uint64_t index = 0; is_real(array.type()) && index < array.count(); ++index) {
    const double value = array.at(index);
    if (std::isfinite(value) || array.is_unset(index)) continue;
    ++(std::isnan(value) ? output.nans : output.infinities);
    if (output.first_not_finite.size() < most_listed) output.first_not_finite.push_back(index);
  }
}

}  // namespace

Range range_of(const Array& array) {
  Range range{INFINITY, -INFINITY};
  // The step is odd, so that it does not keep hitting the same columns.
  const uint64_t step = (array.count() >> 20) | 1;
  for (uint64_t index = 0; index < array.count(); index += step) {
    if (const double value = array.at(index); std::isfinite(value)) {
      range = {std::min(range.least, value), std::max(range.most, value)};
    }
  }
  return range.least <= range.most ? range : Range{};
}

std::vector<OutputArray> outputs_of(const Launch& launch, const Arrays& arrays) {
  std::vector<OutputArray> outputs;
  for (const size_t output : launch.outputs())
    find_not_finite(*arrays[output], outputs.emplace_back(output, range_of(*arrays[output])));
  return outputs;
}

}  // namespace warpscope
