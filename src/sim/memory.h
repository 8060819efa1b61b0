#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/byte_set.h"
#include "sim/address.h"

namespace warpscope::sim {

/// One allocation of global memory.
struct Buffer {
  std::string name;
  uint64_t bytes = 0;
  uint32_t element_bytes = 1;  ///< Lets messages count in elements.
  /// The kernel reads and writes these bytes. Without them the buffer is *virtual*: `generate`
  /// gives its initial content on demand, and GlobalMemory keeps the kernel's writes aside. One
  /// block of a matrix multiplication of any size then runs in little memory.
  uint8_t* data = nullptr;
  std::function<void(uint64_t offset, std::span<uint8_t> out)> generate;
  std::shared_ptr<void> owner;  ///< Keeps `data` alive.
  bool is_freed = false;        ///< A freed buffer has no bytes.
  /// The bytes that have been written; null if all count as written.
  std::shared_ptr<const ByteSet> written;
};

/// A device's global memory: a list of buffers, each in a region of its own; see sim/address.h. A
/// copy shares the buffers that have data, and has its own contents for the virtual ones.
class GlobalMemory {
 public:
  explicit GlobalMemory(uint32_t first_region = first_buffer_region)
      : first_region_(first_region) {}

  /// Returns the buffer's address. A freed region is used again only when all others have been, so
  /// that a stale pointer goes on faulting.
  uint64_t add(Buffer buffer);
  void replace(uint64_t address, Buffer buffer);
  void free(uint64_t address);

  const Buffer* buffer_in(uint32_t region) const {
    const uint32_t index = region - first_region_;
    return index < buffers_->size() ? &(*buffers_)[index] : nullptr;
  }
  size_t buffer_count() const { return buffers_->size(); }
  uint32_t first_region() const { return first_region_; }

  /// Lets a kernel reach the buffer at `address` through `alias` too. The alias is either the start
  /// of a region, or a multiple of 2^32 with 2^32 unused bytes before it. It replaces any alias
  /// that it overlaps.
  void add_alias(uint64_t alias, uint64_t address);
  /// Translates the high word of an alias's address to that of its buffer. Other words stay the
  /// same.
  uint32_t resolved_high(uint32_t high) const { return aliases_ ? look_up(high) : high; }
  uint64_t resolved(uint64_t address) const {
    return uint64_t{resolved_high(address >> 32)} << 32 | (address & UINT32_MAX);
  }
  /// Whether a resolved address points into the host memory of a running program.
  bool is_on_host(uint64_t address) const {
    return first_region_ != first_buffer_region && address >= region_address(1) &&
           address < end_of_host_memory;
  }

  /// The range must lie within a buffer.
  void read(uint64_t address, std::span<uint8_t> out) const;
  /// The range must be one aligned access.
  void write(uint64_t address, std::span<const uint8_t> bytes);

  size_t bytes_kept_aside() const { return pages_.size() * 2 * page_bytes; }
  bool same_writes(const GlobalMemory& other) const { return pages_ == other.pages_; }

 private:
  static constexpr uint64_t page_bytes = 64;

  /// The buffers, for changing. They are copied first if another copy of the memory shares them.
  std::vector<Buffer>& own_buffers();
  uint32_t look_up(uint32_t high) const;

  /// The members count in high words, that is, in units of 2^32 bytes.
  struct Alias {
    uint32_t first;
    uint32_t end;
    uint32_t shift;
  };

  uint32_t first_region_;
  std::shared_ptr<std::vector<Alias>> aliases_;  ///< Sorted by address; null if there are none.
  std::shared_ptr<std::vector<Buffer>> buffers_ = std::make_shared<std::vector<Buffer>>();
  std::vector<uint32_t> freed_;  ///< The freed regions, oldest first.
  std::unordered_map<uint64_t, std::array<uint8_t, page_bytes>> pages_;
};

}  // namespace warpscope::sim
