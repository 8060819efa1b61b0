#include "data/face_factors.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/dim3.h"
#include "base/hash.h"

namespace warpscope {
namespace {

/// Returns the face's brightness, from 1 to 10. The coordinates run from -1 to 1, with y pointing
/// down.
double face_at(double x, double y) {
  const double radius = std::hypot(x, y);
  if (radius > 0.88) return 4.2 + 0.7 * (x + y);
  const bool is_eye = std::hypot(std::abs(x) - 0.3, (y + 0.25) / 1.5) < 0.12;
  const bool is_mouth = y > 0.18 && radius > 0.46 && radius < 0.6;
  return radius > 0.8 || is_eye || is_mouth ? 1 : 10;
}

/// Returns how many different columns of the face a dot product with `terms` terms can encode.
uint64_t resolution(uint64_t terms) { return std::min<uint64_t>(std::bit_floor(terms), 64); }

/// Returns an element of a Hadamard matrix, whose columns are orthogonal. Each column gets a random
/// sign, which spreads the face over all rows.
double basis(uint64_t row, uint64_t column) {
  return (std::popcount(row & column) + random_bits(column)) % 2 == 0 ? 1 : -1;
}

}  // namespace

FaceFactorRow::FaceFactorRow(const Shape& shape, uint64_t row)
    : terms_(shape[1]), signed_face_(resolution(terms_)) {
  const auto centre = [](uint64_t index, uint64_t count) {
    return static_cast<double>(2 * index + 1) / static_cast<double>(count) - 1;
  };
  for (size_t column = 0; column < signed_face_.size(); ++column)
    signed_face_[column] =
        face_at(centre(column, signed_face_.size()), centre(row, shape[0])) * basis(0, column);
}

double FaceFactorRow::at(uint64_t column) const {
  constexpr std::array<double, 2> signs{1, -1};
  const uint64_t columns = signed_face_.size();
  const uint64_t term = column % columns;
  double sum = 0;
  for (size_t i = 0; i < columns; ++i) sum += signed_face_[i] * signs[std::popcount(term & i) % 2];
  const uint64_t repeats = ceil_div(terms_ - term, columns);
  return sum / static_cast<double>(columns * repeats);
}

double face_basis_at(const Shape& shape, Cell cell) {
  const uint64_t columns = resolution(shape[0]);
  return basis(cell.row % columns, (2 * cell.column + 1) * columns / (2 * shape[1]));
}

}  // namespace warpscope
