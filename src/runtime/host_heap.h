#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

namespace warpscope::runtime {

/// The blocks that the program's own code has got from malloc and new. They show whether a copy
/// overruns an array on the host. Any thread may use this class.
class HostHeap {
 public:
  void add(void* block, size_t bytes) {
    const auto start = reinterpret_cast<uintptr_t>(block);
    const std::scoped_lock lock(mutex_);
    // A library may have freed some of the program's blocks without the runtime's knowledge.
    ends_.erase(ends_.lower_bound(start), ends_.lower_bound(start + bytes));
    ends_[start] = start + bytes;
  }
  void remove(const void* block) {
    const std::scoped_lock lock(mutex_);
    ends_.erase(reinterpret_cast<uintptr_t>(block));
  }
  /// The bytes from `pointer` to the end of its block, if that block is known.
  std::optional<uint64_t> room_at(const void* pointer) const {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    const std::scoped_lock lock(mutex_);
    const auto above = ends_.upper_bound(address);
    if (above == ends_.begin() || address >= std::prev(above)->second) return std::nullopt;
    return std::prev(above)->second - address;
  }

 private:
  mutable std::mutex mutex_;
  std::map<uintptr_t, uintptr_t> ends_;  ///< Each block's end, by its start.
};

}  // namespace warpscope::runtime
