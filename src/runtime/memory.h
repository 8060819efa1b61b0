#pragma once

#include "runtime/context.h"

/// The calls that allocate and free memory, and that look a program's pointers up.
namespace warpscope::runtime {

using MemoryKind = Allocations::Kind;

inline void* pointer_to(uint64_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Makes and logs an allocation, which is named after the current call's first argument.
/// `size_argument` is the index of the argument that gives the size. `data` is for registered
/// memory.
RuntimeAllocation& add_allocation(DeviceContext& context, MemoryKind kind, uint64_t bytes,
                                  size_t size_argument = 1, uint8_t* data = nullptr);
/// Frees and logs an allocation. `awaited` are the logged calls that the host waits for first.
void remove_allocation(DeviceContext& context, RuntimeAllocation& allocation,
                       std::vector<uint32_t> awaited = {});

/// Allocates device, managed or pinned memory. Like the next two, it returns null for no bytes.
void* allocate(DeviceContext& context, MemoryKind kind, size_t bytes);
/// Allocates device memory whose rows are aligned, and sets `pitch` to their distance.
void* allocate_rows(DeviceContext& context, size_t& pitch, size_t row_bytes, size_t rows,
                    size_t size_argument);
void* allocate_in_stream(DeviceContext& context, size_t bytes, StreamHandle stream);

/// Waits for all streams, as a GPU does.
void free_memory(DeviceContext& context, void* pointer, bool is_pinned = false);
void free_in_stream(DeviceContext& context, void* pointer, StreamHandle handle);

void register_host_memory(DeviceContext& context, void* pointer, size_t bytes);
void unregister_host_memory(DeviceContext& context, void* pointer);

/// A pointer of the program, with the memory that it leads to.
struct ResolvedPointer {
  RuntimeAllocation* allocation = nullptr;  ///< Null for the host's pageable memory.
  uint64_t offset = 0;
  uint8_t* bytes = nullptr;
};
/// Fails if the `bytes` from `pointer` on leave their allocation, or if it has been freed.
ResolvedPointer make_launch(DeviceContext& context, const void* pointer, uint64_t bytes);
/// The pointer by which a kernel reaches pinned, managed or registered memory.
void* device_pointer_to(DeviceContext& context, void* on_host);

}  // namespace warpscope::runtime
