#pragma once

#include "sim/memory.h"

namespace warpscope::sim {

/// What malloc and free use in a kernel. All of its state lies in its buffer, which starts as
/// zeros, so a copy of the memory has a heap of its own.
class Heap {
 public:
  Heap(GlobalMemory& memory, uint64_t address) : memory_(memory), start_(address) {}

  /// The size of a buffer in which `bytes` can be allocated.
  static uint64_t buffer_bytes(uint64_t bytes);

  /// Returns 0 if there is no room.
  uint64_t allocate(uint64_t bytes);
  /// Returns false for an address that allocate() has not given, or that has been freed.
  bool free(uint64_t address);

 private:
  uint64_t word(uint64_t offset) const;
  void set_word(uint64_t offset, uint64_t value);
  uint64_t take_freed(uint64_t bytes);
  uint64_t size() const { return memory_.buffer_in(region_of(memory_.resolved(start_)))->bytes; }

  GlobalMemory& memory_;
  uint64_t start_;
};

}  // namespace warpscope::sim
