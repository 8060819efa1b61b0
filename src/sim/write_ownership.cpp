#include "sim/write_ownership.h"

namespace warpscope::sim {

WriteOwnership::WriteOwnership(const GlobalMemory& global)
    : first_region_(global.first_region()), buffers_(global.buffer_count()) {
  for (uint32_t index = 0; index < buffers_.size(); ++index) {
    const Buffer& buffer = *global.buffer_in(first_region_ + index);
    buffers_[index].element_bytes = buffer.element_bytes;
    // calloc takes no memory for the pages of an array that is only read.
    buffers_[index].owners.reset(
        static_cast<uint8_t*>(std::calloc(buffer.bytes / buffer.element_bytes + 1, 1)));
    if (!buffers_[index].owners) throw std::bad_alloc();
  }
}

void WriteOwnership::claim(int worker, const Op& op, const MemoryAccess& access) {
  if (access.space != ptx::Space::global) return;
  BufferOwners& buffer = buffers_[region_of(access.address(0)) - first_region_];
  const Use wanted = op.role == Role::load ? Use::read : Use::written;
  Use use = buffer.use.load(std::memory_order_relaxed);
  if (use == Use::none && buffer.use.compare_exchange_strong(use, wanted)) use = wanted;
  if (use != wanted) throw BlocksOverlap();
  if (wanted == Use::read) return;

  const auto own = static_cast<uint8_t>(worker + 1);
  for (const int lane : EachLane(access.lanes)) {
    const uint64_t offset = offset_in_region(access.address(lane));
    const uint64_t last = (offset + access.width - 1) / buffer.element_bytes;
    for (uint64_t element = offset / buffer.element_bytes; element <= last; ++element) {
      uint8_t owner = 0;
      if (!std::atomic_ref(buffer.owners[element]).compare_exchange_strong(owner, own) &&
          owner != own)
        throw BlocksOverlap();
    }
  }
}

}  // namespace warpscope::sim
