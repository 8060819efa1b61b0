#pragma once

#include <functional>
#include <map>
#include <span>

#include "base/byte_set.h"
#include "data/array_spec.h"
#include "sim/texture.h"

namespace warpscope {

/// Eight bytes of a parameter or of an allocation that hold an address. Its value is known only
/// once a device has the allocations.
struct Pointer {
  uint64_t at = 0;  ///< The offset of the eight bytes in the parameter or allocation.
  size_t allocation = 0;
  uint64_t offset = 0;
  bool is_texture = false;  ///< The bytes hold the handle of a texture over the allocation instead.

  bool operator==(const Pointer&) const = default;
};

/// The bytes of an allocation that something has written before the launch.
class WrittenBytes : public ByteSet {
 public:
  using ByteSet::ByteSet;
  uint64_t hash() const { return hash_.of(words()); }

 private:
  CachedHash hash_;
};

/// One block of global memory, as it is when the launch starts.
struct Allocation {
  std::string name;
  ArraySpec content;
  bool is_output = false;
  std::vector<Pointer> pointers;
  /// The members' names, such as ".x" and ".y", if the kernel reads `content` as structures.
  std::vector<std::string> members;

  uint64_t address = 0;                         ///< Only in a launch that has an AddressSpace.
  std::shared_ptr<const WrittenBytes> written;  ///< Null if all of it counts as written.

  bool operator==(const Allocation& other) const;
};

/// The fixed addresses of a launch that shares its memory with other launches. Its data may hold
/// those addresses anywhere, so a device has to give them the same meaning again.
struct AddressSpace {
  std::map<std::string, uint64_t> variables;  ///< The addresses of the variables, by symbol.
  std::map<uint64_t, std::string> freed;      ///< The names of freed allocations, by address.
  std::vector<sim::Texture> textures;
  uint64_t heap = 0;            ///< The address of the memory behind malloc(), or 0.
  bool holds_pointers = false;  ///< Whether the data has addresses, and not only the parameters.

  bool operator==(const AddressSpace& other) const;
};

/// Whether the emulator can read the texture. One from a file may have any values.
bool is_texture_valid(const sim::Texture& texture);

struct Parameter {
  std::string name;
  std::vector<uint8_t> bytes;
  std::vector<Pointer> pointers;

  /// Null unless the parameter is one pointer, and nothing else.
  const Pointer* as_pointer() const {
    return pointers.size() == 1 && bytes.size() == sizeof(uint64_t) ? pointers.data() : nullptr;
  }
  bool operator==(const Parameter&) const = default;
};

using PointerValue = std::function<uint64_t(const Pointer&)>;

/// Writes the pointers' values into `bytes`, the part of a parameter or allocation that starts at
/// `first_byte`.
void write_pointers(std::span<const Pointer> pointers, const PointerValue& value_of,
                    std::span<uint8_t> bytes, uint64_t first_byte = 0);

}  // namespace warpscope
