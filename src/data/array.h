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

namespace warpscope {

enum class ElementType : uint8_t { f16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64 };

/// In the order of the enumeration.
std::vector<std::string> element_type_names();
std::optional<ElementType> find_element_type(std::string_view name);
/// `kind` is 'f', 'i' or 'u'.
std::optional<ElementType> find_element_type(char kind, int bytes);
std::string name_of(ElementType type);
int bytes_of(ElementType type);
constexpr bool is_real(ElementType type) { return type <= ElementType::f64; }

double decode_element(ElementType type, const uint8_t* bytes);
/// An integer type takes the nearest value that it has.
void encode_element(ElementType type, double value, uint8_t* bytes);

/// Unlike a double, it holds every whole number of 64 bits.
using Exact = long double;
/// Whether `value` survives encode_exactly, apart from rounding in a real type.
bool can_hold(ElementType type, Exact value);
/// The type must be able to hold it.
void encode_exactly(ElementType type, Exact value, uint8_t* bytes);
/// The number that is the whole of `text`, with as many digits as `type` needs.
std::optional<Exact> parse_exactly(std::string_view text, ElementType type);

using Shape = std::vector<uint64_t>;

/// Saturates, so that an absurd shape still fails a limit.
uint64_t element_count(const Shape& shape);
/// "64×32"
std::string shape_text(const Shape& shape);
/// Any shape seen as a matrix: the last side gives the columns, and the others the rows.
uint64_t columns_of(const Shape& shape);
uint64_t rows_of(const Shape& shape);

struct Cell {
  uint64_t row = 0;
  uint64_t column = 0;

  bool operator==(const Cell&) const = default;
};

/// Elements in host memory, row by row.
class Array {
 public:
  /// The elements start undefined.
  Array(ElementType type, Shape shape);
  /// On elements that are there already.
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
    float value = 0;  // floats are nearly all there is, and a call for each would be slow
    std::memcpy(&value, element, sizeof value);
    return value;
  }
  Exact exactly_at(uint64_t index) const;
  void set(uint64_t index, double value) {
    encode_element(type_, value, &bytes_[index * element_bytes_]);
  }
  /// Whether the element still holds the NaN that Fill::unset put there.
  bool is_unset(uint64_t index) const;

  /// Fails if a value does not fit the type; `what` names the array then.
  Array converted(ElementType type, const std::string& what) const;

 private:
  ElementType type_;
  Shape shape_;
  uint64_t count_;
  uint64_t element_bytes_;
  std::shared_ptr<uint8_t[]> bytes_;
  CachedHash hash_;
};

/// By allocation of a launch.
using Arrays = std::vector<std::shared_ptr<const Array>>;

/// The byte that Fill::unset repeats. It makes a NaN that no arithmetic on a GPU produces.
constexpr uint8_t unset_byte = 0xff;

}  // namespace warpscope
