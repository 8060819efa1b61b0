#include "launch/memory.h"

#include "launch/encoding.h"

namespace warpscope {

bool Allocation::operator==(const Allocation& other) const {
  return name == other.name && content == other.content && is_output == other.is_output &&
         pointers == other.pointers && members == other.members && address == other.address &&
         (written == other.written ||
          (written && other.written && written->hash() == other.written->hash()));
}

bool AddressSpace::operator==(const AddressSpace& other) const {
  return encoding::hash_of(*this) == encoding::hash_of(other);
}

bool is_texture_valid(const sim::Texture& texture) {
  return texture.channels <= 4 && texture.channel_bytes <= 4 && texture.height > 0 &&
         texture.depth > 0;
}

void write_pointers(std::span<const Pointer> pointers, const PointerValue& value_of,
                    std::span<uint8_t> bytes, uint64_t first_byte) {
  for (const Pointer& pointer : pointers) {
    if (pointer.at + 8 <= first_byte || pointer.at >= first_byte + bytes.size()) continue;
    const uint64_t value = value_of(pointer);
    for (uint64_t byte = 0; byte < 8; ++byte) {
      if (const uint64_t at = pointer.at + byte - first_byte; at < bytes.size())
        bytes[at] = static_cast<uint8_t>(value >> (8 * byte));
    }
  }
}

}  // namespace warpscope
