#pragma once

#include <memory>
#include <stop_token>

#include "base/message.h"
#include "data/array.h"

namespace warpscope {

// clang-format off
enum class Fill : uint8_t {
  zeros, ones, iota,
  random,          ///< Floating-point values from -1 to 1, or integers from 0 to 99.
  unset,           ///< A special NaN, which reveals the elements that a kernel never wrote.
  discs,           ///< Hot spots on a cold plate, as the input of a heat simulation.
  picture,         ///< The picture in `ArraySpec::data`, scaled to the shape.
  small_integers,  ///< Integers from 0 to 4, which are easy to add up on a blackboard.
  given,           ///< The elements of `ArraySpec::data`, unchanged.
  face_factor,     ///< The left factor of a matrix multiplication whose result shows a face.
  face_basis,      ///< The right factor of that multiplication. Its elements are 1 and -1.
};
// clang-format on

/// A description of an array from which its elements can be generated. Any range of the array can
/// be generated without the rest, so a huge input needs no memory until a kernel reads it.
struct ArraySpec {
  ElementType type = ElementType::f32;
  Shape shape;
  Fill fill = Fill::zeros;
  uint64_t seed = 0;
  std::shared_ptr<const Array> data;
  Message remark;  ///< Tells the user how the array's file was interpreted.

  uint64_t bytes() const { return element_count(shape) * bytes_of(type); }
  double value_at(uint64_t index) const;
  /// Writes the array's bytes from `offset` onwards into `out`.
  void generate(uint64_t offset, std::span<uint8_t> out) const;
  /// Generates the whole array, using all CPU cores.
  Array make(const std::stop_token& stop = {}) const;

  /// Compares the contents of `data` by their hashes.
  bool operator==(const ArraySpec& other) const;
};

ArraySpec spec_of(Array array);

}  // namespace warpscope
