#pragma once

#include <atomic>
#include <cstdlib>
#include <memory>
#include <vector>

#include "sim/memory.h"
#include "sim/memory_access.h"

namespace warpscope::sim {

/// Blocks that ran side by side were about to touch the same memory, so the result would have
/// depended on the CPU's timing. Start again with BlockOrder::one_by_one.
struct BlocksOverlap : std::exception {};

/// Records which worker has written each element of global memory, to notice when blocks that run
/// on different cores depend on each other. Any thread may use it.
class WriteOwnership {
 public:
  static constexpr int most_workers = 255;

  explicit WriteOwnership(const GlobalMemory& global);

  /// Throws BlocksOverlap, before the access, if another worker may read or write the same bytes.
  void claim(int worker, const Op& op, const MemoryAccess& access);

 private:
  enum class Use : uint8_t { none, read, written };
  struct Free {
    void operator()(uint8_t* bytes) const { std::free(bytes); }
  };
  struct BufferOwners {
    std::atomic<Use> use = Use::none;
    uint32_t element_bytes = 1;
    /// For each element, the worker plus 1, or 0 for none.
    std::unique_ptr<uint8_t[], Free> owners;
  };

  uint32_t first_region_;
  std::vector<BufferOwners> buffers_;
};

}  // namespace warpscope::sim
