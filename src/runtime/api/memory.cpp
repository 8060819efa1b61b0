// Allocating and freeing.

#include "runtime/api/interface.h"

namespace warpscope::runtime {
namespace {

constexpr uintptr_t default_pool = 0x9001;

cudaError_t malloc_call(const char* name, void** pointer, MemoryKind kind, size_t bytes,
                        bool has_valid_flags = true) {
  return api_call(name, [&](DeviceContext& context) {
    require(has_valid_flags);
    result(pointer) = nullptr;
    *pointer = allocate(context, kind, bytes);
  });
}

const RuntimeAllocation& require_managed(DeviceContext& context, const void* pointer,
                                         size_t bytes) {
  const RuntimeAllocation* const allocation = make_launch(context, pointer, bytes).allocation;
  require(allocation != nullptr && allocation->kind == MemoryKind::managed);
  return *allocation;
}

cudaMemPool_t pool_handle() { return static_cast<cudaMemPool_t>(pointer_to(default_pool)); }

cudaError_t malloc_async_call(const char* name, void** pointer, size_t bytes, cudaMemPool_t pool,
                              cudaStream_t stream) {
  return api_call(name, [&](DeviceContext& context) {
    require(pool == pool_handle());
    result(pointer) = nullptr;
    *pointer = allocate_in_stream(context, bytes, to_core(stream));
  });
}

/// `other_device` is the error for a device that is not there, which differs between calls.
#if CUDART_VERSION >= 13000
using Location = cudaMemLocation;
void require_location(Location location, Status other_device) {
  require(location.type != cudaMemLocationTypeInvalid);
  require(location.type != cudaMemLocationTypeDevice || location.id == 0, other_device);
}
#else
using Location = int;
void require_location(Location location, Status other_device) {
  require(location == 0 || location == cudaCpuDeviceId, other_device);
}
#endif

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return malloc_call(__func__, pointer, MemoryKind::device, bytes);
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return malloc_call(__func__, pointer, MemoryKind::pinned, bytes);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  // In CUDA's header, cudaMallocHost for a typed pointer calls this function.
  const char* name = __func__;
  api_call(name, [&](DeviceContext& context) {
    if (!context.host.source_call().is_found) name = "cudaMallocHost";
  });
  return malloc_call(name, pointer, MemoryKind::pinned, bytes, flags < 8);
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return malloc_call(__func__, pointer, MemoryKind::managed, bytes,
                     flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t row_bytes, size_t rows) {
  return api_call(__func__, [&](DeviceContext& context) {
    result(pointer) = allocate_rows(context, result(pitch), row_bytes, rows, 2);
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent size) {
  return api_call(__func__, [&](DeviceContext& context) {
    cudaPitchedPtr& out = result(pointer) = {nullptr, 0, size.width, size.height};
    out.ptr = allocate_rows(context, out.pitch, size.width, size.height * size.depth, 1);
  });
}

cudaError_t cudaFree(void* pointer) {
  return api_call(__func__, [&](DeviceContext& context) { free_memory(context, pointer); });
}
cudaError_t cudaFreeHost(void* pointer) {
  return api_call(__func__, [&](DeviceContext& context) { free_memory(context, pointer, true); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return malloc_async_call(__func__, pointer, bytes, pool_handle(), stream);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return malloc_async_call(__func__, pointer, bytes, pool, stream);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api_call(
      __func__, [&](DeviceContext& context) { free_in_stream(context, pointer, to_core(stream)); });
}

// Freed memory is never kept in a pool here, so there is nothing to set or to trim.
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api_call(__func__, [&](DeviceContext&) {
    require(device == 0, Status::invalid_device);
    result(pool) = pool_handle();
  });
}
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api_call(__func__, [&](DeviceContext&) {
    require(device == 0);
    result(pool) = pool_handle();
  });
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api_call(__func__, [&](DeviceContext&) {
    require(pool == pool_handle() && value != nullptr);
    // The statistics cannot be set, but their high-water marks can be reset to 0.
    const bool is_mark =
        attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    require(is_mark ? *static_cast<const uint64_t*>(value) == 0
                    : attribute != 0 && is_in_range(attribute, cudaMemPoolAttrReleaseThreshold));
  });
}
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes*/) {
  return api_call(__func__, [&](DeviceContext&) { require(pool == pool_handle()); });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api_call(__func__, [&](DeviceContext& context) {
    require(flags < 16);
    register_host_memory(context, pointer, bytes);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api_call(__func__,
                  [&](DeviceContext& context) { unregister_host_memory(context, pointer); });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return api_call(__func__, [&](DeviceContext& context) {
    void* const found = device_pointer_to(context, on_host);
    require(flags == 0);
    result(on_device) = found;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api_call(__func__, [&](DeviceContext& context) {
    void* const same = const_cast<void*>(pointer);
    const RuntimeAllocation* const found = context.allocations.find(pointer);
    cudaPointerAttributes& out =
        result(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    if (found == nullptr || found->freed_at) return;
    out = {found->kind == MemoryKind::managed ? cudaMemoryTypeManaged
           : found->is_on_host()              ? cudaMemoryTypeHost
                                              : cudaMemoryTypeDevice,
           0, same, found->is_on_host() ? same : nullptr};
    if (found->kind == MemoryKind::registered) out.devicePointer = device_pointer_to(context, same);
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api_call(__func__, [&](DeviceContext& context) {
    const Allocations& all = context.allocations;
    if (total != nullptr) *total = all.capacity();
    if (free != nullptr) *free = all.capacity() - all.used_bytes();
  });
}

// Managed memory never migrates here, so the next three calls only check their arguments.
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, Location to, unsigned flags,
                                 cudaStream_t stream) {
#else
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, Location to,
                                 cudaStream_t stream) {
  constexpr unsigned flags = 0;
#endif
  return api_call(__func__, [&](DeviceContext& context) {
    context.streams[to_core(stream)];
    require(bytes > 0 && flags == 0);
    require_location(to, Status::invalid_device);
    require_managed(context, pointer, bytes);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                          Location where) {
  return api_call(__func__, [&](DeviceContext& context) {
    require(bytes > 0 && advice != 0 && is_in_range(advice, cudaMemAdviseUnsetAccessedBy));
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
      require_location(where, Status::invalid_value);
    require_managed(context, pointer, bytes);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned flags) {
  return api_call(__func__, [&](DeviceContext& context) {
    const RuntimeAllocation& allocation = require_managed(context, pointer, bytes);
    require(bytes == 0 || bytes == allocation.bytes);
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
            (flags == cudaMemAttachSingle && context.streams[to_core(stream)].number != 0));
  });
}
}

}  // namespace warpscope::runtime
