#pragma once

#include <memory>
#include <stop_token>

#include "base/message.h"
#include "data/array.h"

namespace warpscope {

// clang-format off
enum class Fill : uint8_t {
  zeros, ones, iota,
  random,          ///< reals from -1 to 1, integers from 0 to 99
  unset,           ///< a NaN that shows which elements nothing wrote
  discs,           ///< hot spots on a cold plate
  picture,         ///< `data`, scaled to the shape
  small_integers,  ///< 0 to 4, for sums on a blackboard
  given,           ///< `data` itself
  face_factor,     ///< times face_basis, it gives a face
  face_basis,      ///< 1 and -1
};
// clang-format on

/// The recipe of an array. Any part can be made without the rest.
struct ArraySpec {
  ElementType type = ElementType::f32;
  Shape shape;
  Fill fill = Fill::zeros;
  uint64_t seed = 0;
  std::shared_ptr<const Array> data;
  Message remark;  ///< for the user: how its file was read

  uint64_t bytes() const { return element_count(shape) * bytes_of(type); }
  double value_at(uint64_t index) const;
  void generate(uint64_t offset, std::span<uint8_t> out) const;
  /// On all cores.
  Array make(const std::stop_token& stop = {}) const;

  /// Compares the contents of `data` by their hashes.
  bool operator==(const ArraySpec& other) const;
};

ArraySpec spec_of(Array array);

}  // namespace warpscope
