// Allocating and freeing.

#include "runtime/copies.h"
#include "runtime/device_attributes.h"

namespace warpscope::runtime {
namespace {

using Kind = Allocations::Kind;

constexpr size_t pitch_alignment = 512;
constexpr uintptr_t default_pool = 0x9001;

cudaError_t allocate(const char* name, void** pointer, Kind kind, size_t bytes,
                     bool has_good_flags = true) {
  return Runtime::call(name, [&](Runtime& runtime) {
    runtime.streams.forbid_while_capturing();
    require(has_good_flags);
    if (kind == Kind::managed && attribute_of(runtime.gpu, cudaDevAttrManagedMemory) == 0)
      throw Failure(cudaErrorNotSupported,
                    tr("The {} has no managed memory, which needs compute capability 3.0. Use "
                       "cudaMalloc and cudaMemcpy, or choose a newer GPU.",
                       runtime.gpu.card));
    result(pointer) = nullptr;
    if (bytes > 0) *pointer = pointer_to(runtime.allocate(kind, bytes).address);
  });
}

void* allocate_rows(Runtime& runtime, size_t& pitch, size_t row_bytes, size_t rows,
                    size_t size_argument) {
  runtime.streams.forbid_while_capturing();
  pitch = round_up(row_bytes, pitch_alignment);
  if (row_bytes == 0 || rows == 0) return nullptr;
  require(pitch >= row_bytes && rows <= SIZE_MAX / pitch, cudaErrorMemoryAllocation);
  LiveAllocation& made = runtime.allocate(Kind::device, pitch * rows, size_argument);
  made.row_bytes = pitch;
  return pointer_to(made.address);
}

LiveAllocation& to_be_freed(Runtime& runtime, const void* pointer, bool is_pinned) {
  LiveAllocation* const found = runtime.allocations.find(pointer);
  if (found != nullptr && found->freed_at)
    throw Failure(
        cudaErrorInvalidValue,
        tr("Line {} has freed {} already. Free it once.", found->freed_at->line, found->name),
        FindingKind::use_after_free, *found->freed_at);
  const bool is_right_kind =
      found != nullptr && found->symbol.empty() &&
      (is_pinned ? found->kind == Kind::pinned
                 : found->kind == Kind::device || found->kind == Kind::managed);
  if (is_right_kind && pointer_to(found->address) == pointer) return *found;
  throw Failure(cudaErrorInvalidValue,
                tr("It needs the very pointer that {} has given.",
                   is_pinned ? verbatim("cudaMallocHost") : verbatim("cudaMalloc")));
}

cudaError_t free_after_waiting(const char* name, void* pointer, bool is_pinned) {
  return Runtime::call(name, [&](Runtime& runtime) {
    if (pointer == nullptr) return;
    LiveAllocation& allocation = to_be_freed(runtime, pointer, is_pinned);
    runtime.streams.forbid_while_capturing();
    const Progress all = runtime.streams.end_of_all();
    runtime.free(allocation, all.calls_beyond(runtime.streams.host()));
    runtime.wait_for(all);
  });
}

void refuse_in_capture(const Stream& stream) {
  if (stream.capture) refuse_feature(tr("allocations inside a graph"));
}

const LiveAllocation& require_managed(Runtime& runtime, const void* pointer, size_t bytes) {
  const LiveAllocation* const allocation = locate(runtime, pointer, bytes).allocation;
  require(allocation != nullptr && allocation->kind == Kind::managed);
  return *allocation;
}

cudaMemPool_t pool_handle() { return static_cast<cudaMemPool_t>(pointer_to(default_pool)); }

cudaError_t allocate_in_stream(const char* name, void** pointer, size_t bytes, cudaMemPool_t pool,
                               cudaStream_t stream) {
  return Runtime::call(name, [&](Runtime& runtime) {
    require(pool == pool_handle());
    refuse_in_capture(runtime.streams[stream]);
    result(pointer) = nullptr;
    if (bytes > 0) *pointer = pointer_to(runtime.allocate(Kind::device, bytes).address);
  });
}

/// `other_device` is the error for a device that is not there, which differs between calls.
#if CUDART_VERSION >= 13000
using Location = cudaMemLocation;
void require_location(Location location, cudaError_t other_device) {
  require(location.type != cudaMemLocationTypeInvalid);
  require(location.type != cudaMemLocationTypeDevice || location.id == 0, other_device);
}
#else
using Location = int;
void require_location(Location location, cudaError_t other_device) {
  require(location == 0 || location == cudaCpuDeviceId, other_device);
}
#endif

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocate(__func__, pointer, Kind::device, bytes);
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return allocate(__func__, pointer, Kind::pinned, bytes);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  // The header's cudaMallocHost for typed pointers comes here.
  const char* name = __func__;
  Runtime::call(name, [&](Runtime& runtime) {
    if (!runtime.written().is_found) name = "cudaMallocHost";
  });
  return allocate(name, pointer, Kind::pinned, bytes, flags < 8);
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return allocate(__func__, pointer, Kind::managed, bytes,
                  flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t row_bytes, size_t rows) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    result(pointer) = allocate_rows(runtime, result(pitch), row_bytes, rows, 2);
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent size) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    cudaPitchedPtr& out = result(pointer) = {nullptr, 0, size.width, size.height};
    out.ptr = allocate_rows(runtime, out.pitch, size.width, size.height * size.depth, 1);
  });
}

cudaError_t cudaFree(void* pointer) { return free_after_waiting(__func__, pointer, false); }
cudaError_t cudaFreeHost(void* pointer) { return free_after_waiting(__func__, pointer, true); }

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return allocate_in_stream(__func__, pointer, bytes, pool_handle(), stream);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return allocate_in_stream(__func__, pointer, bytes, pool, stream);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t handle) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    Stream& stream = runtime.streams[handle];
    refuse_in_capture(stream);
    if (pointer == nullptr) return;
    LiveAllocation& allocation = to_be_freed(runtime, pointer, false);
    // It races with any stream that may still be using the memory.
    Underway work{stream, runtime.streams.start_in(stream),
                  Doer{runtime.name(), runtime.site().where, -1, {stream.number}}};
    runtime.note_access(work, allocation, Footprint::Deed::writes, 0, allocation.bytes);
    runtime.hazards.add(work.doer, work.start, std::move(work.footprints));
    runtime.free(allocation, {});
  });
}

// Nothing is held back in a pool here, so there is nothing to set or to trim.
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return Runtime::call(__func__, [&](Runtime&) {
    require(device == 0, cudaErrorInvalidDevice);
    result(pool) = pool_handle();
  });
}
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return Runtime::call(__func__, [&](Runtime&) {
    require(device == 0);
    result(pool) = pool_handle();
  });
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return Runtime::call(__func__, [&](Runtime&) {
    require(pool == pool_handle() && value != nullptr);
    // The statistics cannot be set, but their high-water marks can be reset to 0.
    const bool is_mark =
        attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    require(is_mark ? *static_cast<const uint64_t*>(value) == 0
                    : attribute != 0 && is_in_range(attribute, cudaMemPoolAttrReleaseThreshold));
  });
}
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes*/) {
  return Runtime::call(__func__, [&](Runtime&) { require(pool == pool_handle()); });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require(pointer != nullptr && bytes > 0 && flags < 16);
    for (const size_t offset : {size_t{0}, bytes - 1}) {
      if (const auto* const known = runtime.allocations.find(static_cast<char*>(pointer) + offset))
        throw Failure(known->kind == Kind::registered ? cudaErrorHostMemoryAlreadyRegistered
                                                      : cudaErrorInvalidValue);
    }
    runtime.allocate(Kind::registered, bytes, 1, static_cast<uint8_t*>(pointer));
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    LiveAllocation* const found = runtime.allocations.find(pointer);
    require(found == nullptr || found->kind == Kind::registered);
    require(found != nullptr && found->data == pointer, cudaErrorHostMemoryNotRegistered);
    runtime.free(*found, {});
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const auto [allocation, offset, bytes] = locate(runtime, on_host, 1);
    require(allocation != nullptr && allocation->is_on_host() && flags == 0);
    result(on_device) = allocation->kind == Kind::registered
                            ? pointer_to(allocation->device_address + offset)
                            : on_host;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    void* const same = const_cast<void*>(pointer);
    const LiveAllocation* const found = runtime.allocations.find(pointer);
    cudaPointerAttributes& out =
        result(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    if (found == nullptr || found->freed_at) return;
    out = {found->kind == Kind::managed ? cudaMemoryTypeManaged
           : found->is_on_host()        ? cudaMemoryTypeHost
                                        : cudaMemoryTypeDevice,
           0, same, found->is_on_host() ? same : nullptr};
    if (found->kind == Kind::registered) cudaHostGetDevicePointer(&out.devicePointer, same, 0);
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const Allocations& all = runtime.allocations;
    if (total != nullptr) *total = all.card_bytes();
    if (free != nullptr) *free = all.card_bytes() - all.used_bytes();
  });
}

// Managed memory is in one place here, so these three only check their arguments.
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, Location to, unsigned flags,
                                 cudaStream_t stream) {
#else
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, Location to,
                                 cudaStream_t stream) {
  constexpr unsigned flags = 0;
#endif
  return Runtime::call(__func__, [&](Runtime& runtime) {
    runtime.streams[stream];
    require(bytes > 0 && flags == 0);
    require_location(to, cudaErrorInvalidDevice);
    require_managed(runtime, pointer, bytes);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                          Location where) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require(bytes > 0 && advice != 0 && is_in_range(advice, cudaMemAdviseUnsetAccessedBy));
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
      require_location(where, cudaErrorInvalidValue);
    require_managed(runtime, pointer, bytes);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned flags) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const LiveAllocation& allocation = require_managed(runtime, pointer, bytes);
    require(bytes == 0 || bytes == allocation.bytes);
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
            (flags == cudaMemAttachSingle && runtime.streams[stream].number != 0));
  });
}
}

}  // namespace warpscope::runtime
