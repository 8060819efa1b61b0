#pragma once

#include "data/array.h"

/// This file generates two matrices that look like noise, but whose product is a picture of a
/// smiling face. All terms of a dot product contribute about equally, so a missing or wrong tile is
/// visible in the result.
namespace warpscope {

/// The largest dimension for which these matrices are used. Larger ones take too long to generate.
constexpr uint64_t longest_face_side = 512;

/// One row of the left matrix, whose shape is M×K. The constructor does the work that all elements
/// of the row share.
class FaceFactorRow {
 public:
  FaceFactorRow(const Shape& shape, uint64_t row);
  double at(uint64_t column) const;

 private:
  uint64_t terms_;
  std::vector<double> signed_face_;
};

/// Returns an element of the right matrix, whose shape is K×N.
double face_basis_at(const Shape& shape, Cell cell);

}  // namespace warpscope
