#pragma once

namespace warpscope {

/// The part of a matrix that a view shows. The centre runs from 0 to 1 over the whole matrix.
struct Zoom {
  double scale = 1;
  double centre_x = 0.5;
  double centre_y = 0.5;

  bool operator==(const Zoom&) const = default;
};

}  // namespace warpscope
