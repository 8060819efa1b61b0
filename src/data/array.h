#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include "base/message.h"
#include "data/content_hash.h"

// The `data` library holds the arrays that kernels read and write, and knows nothing of GPUs. An
// Array is a block of typed elements in host memory, with a Shape. An ArraySpec describes an array
// without holding it, so that any part of a huge input can be generated on demand. The other files
// read arrays from .npy files, CSV tables and pictures, and write them as .npy files.

namespace warpscope {

enum class ElementType : uint8_t { f16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64 };

/// Returns the names of all element types, in the order of the enumeration.
std::vector<std::string> element_type_names();
std::optional<ElementType> find_element_type(std::string_view name);
/// Finds a type by its size and its `kind`: 'f' for floating point, 'i' for signed or 'u' for
/// unsigned integers.
std::optional<ElementType> find_element_type(char kind, int bytes);
std::string name_of(ElementType type);
int bytes_of(ElementType type);
constexpr bool is_real(ElementType type) { return type <= ElementType::f64; }

double decode_element(ElementType type, const uint8_t* bytes);
/// Stores `value` as one element. An integer type takes the nearest value that it can represent.
void encode_element(ElementType type, double value, uint8_t* bytes);

/// A floating-point type that, unlike double, represents every 64-bit integer exactly.
using Exact = long double;
/// Returns whether `type` can represent `value`. A floating-point type is allowed to round it.
bool can_hold(ElementType type, Exact value);
/// Stores `value` as one element. The caller must have checked it with can_hold().
void encode_exactly(ElementType type, Exact value, uint8_t* bytes);
/// Parses all of `text` as one number, with as much precision as `type` needs.
std::optional<Exact> parse_exactly(std::string_view text, ElementType type);

/// The length of each dimension of an array, starting with the outermost.
using Shape = std::vector<uint64_t>;

/// Returns the product of the dimensions. The result saturates instead of overflowing, so that an
/// absurdly large shape still exceeds every limit.
uint64_t element_count(const Shape& shape);
/// Returns a text such as "64×32".
std::string shape_text(const Shape& shape);
/// These two functions treat any shape as a matrix. The last dimension gives the columns, and the
/// other dimensions together give the rows.
uint64_t columns_of(const Shape& shape);
uint64_t rows_of(const Shape& shape);

/// The position of one element in a matrix.
struct Cell {
  uint64_t row = 0;
  uint64_t column = 0;

  bool operator==(const Cell&) const = default;
};

/// An array of elements of one type, stored in host memory in row-major order. Copying an Array
/// copies its elements.
class Array {
 public:
  /// Allocates the elements and leaves them uninitialized.
  Array(ElementType type, Shape shape);
  /// Uses existing memory for the elements, without copying it.
  Array(ElementType type, Shape shape, std::shared_ptr<uint8_t[]> bytes);
  Array(const Array& other);
  Array(Array&&) = default;
  Array& operator=(Array&&) = default;

  ElementType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  uint64_t count() const { return count_; }
  uint64_t rows() const { return rows_of(shape_); }
  uint64_t columns() const { return columns_of(shape_); }
  std::span<uint8_t> bytes() { return {bytes_.get(), count_ * element_bytes_}; }
  std::span<const uint8_t> bytes() const { return {bytes_.get(), count_ * element_bytes_}; }

  /// The hash of the bytes. It is computed once, so they must not change afterwards.
  uint64_t hash() const { return hash_.of(bytes()); }

  double at(uint64_t index) const {
    const uint8_t* const element = &bytes_[index * element_bytes_];
    if (type_ != ElementType::f32) return decode_element(type_, element);
    float value = 0;  // Most arrays hold floats, so this case avoids a function call.
    std::memcpy(&value, element, sizeof value);
    return value;
  }
  Exact exactly_at(uint64_t index) const;
  void set(uint64_t index, double value) {
    encode_element(type_, value, &bytes_[index * element_bytes_]);
  }
  /// Returns whether the element still holds the NaN that Fill::unset put there.
  bool is_unset(uint64_t index) const;

  /// Returns a copy with elements of `type`. If a value does not fit, the error calls the array
  /// `what`.
  Array converted(ElementType type, const std::string& what) const;

 private:
  ElementType type_;
  Shape shape_;
  uint64_t count_;
  uint64_t element_bytes_;
  std::shared_ptr<uint8_t[]> bytes_;
  CachedHash hash_;
};

/// One array for each allocation of a launch, in the order of the allocations.
using Arrays = std::vector<std::shared_ptr<const Array>>;

/// The byte that Fill::unset repeats. It forms a NaN that no arithmetic on a GPU produces.
constexpr uint8_t unset_byte = 0xff;

}  // namespace warpscope
