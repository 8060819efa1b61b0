#include "data/content_hash.h"

#include <array>
#include <cstring>

#include "base/hash.h"

namespace warpscope {

uint64_t content_hash(std::span<const uint8_t> bytes) {
  // The four lanes are independent, so that the processor overlaps their multiplications.
  std::array<uint64_t, 4> lanes{};
  uint64_t hash = bytes.size();
  for (; bytes.size() >= sizeof lanes; bytes = bytes.subspan(sizeof lanes)) {
    std::array<uint64_t, 4> words{};
    std::memcpy(words.data(), bytes.data(), sizeof words);
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = random_bits(lanes[i] ^ words[i]);
  }
  for (const uint64_t lane : lanes) hash = random_bits(hash ^ lane);
  for (const uint8_t byte : bytes) hash = random_bits(hash ^ byte);
  return hash;
}

}  // namespace warpscope
