#pragma once

#include <functional>
#include <span>

#include "data/array_spec.h"

namespace warpscope {

/// Eight bytes of a parameter or of an allocation that hold an address. Its value is known only
/// once a device has the allocations.
struct Pointer {
  uint64_t at = 0;  ///< where those bytes start
  size_t allocation = 0;
  uint64_t offset = 0;
  bool is_texture = false;  ///< they hold the handle of a texture of the allocation instead

  bool operator==(const Pointer&) const = default;
};

/// Global memory as it is when the launch starts.
struct Allocation {
  std::string name;
  ArraySpec content;
  bool is_output = false;
  std::vector<Pointer> pointers;
  /// Where the kernel takes `content` as structures, such as `float4`: ".x", ".y" and so on.
  std::vector<std::string> members;

  bool operator==(const Allocation&) const = default;
};

struct Parameter {
  std::string name;
  std::vector<uint8_t> bytes;
  std::vector<Pointer> pointers;

  /// Null unless the parameter is one pointer, and nothing else.
  const Pointer* as_pointer() const {
    return pointers.size() == 1 && bytes.size() == sizeof(uint64_t) ? pointers.data() : nullptr;
  }
};

using PointerValue = std::function<uint64_t(const Pointer&)>;

/// Puts the pointers' values into `bytes`, which are their holder's from `first_byte` on.
void write_pointers(std::span<const Pointer> pointers, const PointerValue& value_of,
                    std::span<uint8_t> bytes, uint64_t first_byte = 0);

}  // namespace warpscope
