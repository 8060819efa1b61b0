#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

namespace warpscope {

/// A hash for large contents, which reads 32 bytes at a time. Launch files store it as their
/// checksum, so it must never change.
uint64_t content_hash(std::span<const uint8_t> bytes);

inline std::span<const uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

/// Remembers the hash of bytes that no longer change. A copy starts empty, because the copy of its
/// owner may still be changed. Any thread may use it.
class CachedHash {
 public:
  CachedHash() = default;
  CachedHash(const CachedHash& /*other*/) noexcept {}
  CachedHash& operator=(const CachedHash& other) noexcept {
    if (this != &other) hash_ = 0;
    return *this;
  }

  uint64_t of(std::span<const uint8_t> bytes) const {
    if (hash_ == 0) hash_ = content_hash(bytes);
    return hash_;
  }

 private:
  mutable std::atomic<uint64_t> hash_ = 0;
};

}  // namespace warpscope
