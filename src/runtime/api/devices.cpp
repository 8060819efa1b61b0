// The one device, its properties and limits, and errors.

#include <cuda_profiler_api.h>

#include <algorithm>

#include "runtime/device_attributes.h"
#include "runtime/runtime.h"

namespace warpscope::runtime {
namespace {

void require_device(int device) {
  if (device != 0) throw Failure(cudaErrorInvalidDevice, tr("There is only device 0."));
}

template <class Value>
cudaError_t answer(const char* name, Value* place, Value value) {
  return Runtime::call_always(name, [&](Runtime&) { result(place) = value; });
}

void note_unknown_bus(Runtime& runtime) {
  if (runtime.gpu.reported.bus_bits > 0) return;
  runtime.journal.note(
      tr("The profile of the {} has no bus_bits, so the width and the clock of its memory are "
         "placeholders. Only the bandwidth that follows from the two is right.",
         runtime.gpu.card));
}

void require_limit(const Runtime& runtime, cudaLimit limit) {
  require(is_in_range(limit, cudaLimitPersistingL2CacheSize));
  require(limit != cudaLimitDevRuntimeSyncDepth || runtime.gpu.generation.capability < 90,
          cudaErrorUnsupportedLimit);
}

/// The value that a GPU makes of a limit that the program asks for.
size_t granted_limit(const Runtime& runtime, cudaLimit limit, size_t value) {
  switch (limit) {
    case cudaLimitStackSize:
      require(value <= 512 << 10);
      return round_up(value, 16);
    case cudaLimitPrintfFifoSize:
      return std::max<size_t>(round_up(value, 256), 512 << 10);
    case cudaLimitMallocHeapSize:
      require(!runtime.launcher.has_heap());
      return std::max<size_t>(round_up(value, 64 << 10), 4 << 20);
    case cudaLimitMaxL2FetchGranularity:
      require(value <= 128);
      return value;
    case cudaLimitPersistingL2CacheSize:
      require(std::cmp_less_equal(value,
                                  attribute_of(runtime.gpu, cudaDevAttrMaxPersistingL2CacheSize)));
      return value;
    default:
      return value;
  }
}

cudaError_t last_error(const char* name, bool takes) {
  cudaError_t error = cudaSuccess;
  Runtime::call_always(name, [&](Runtime& runtime) { error = runtime.last_error(takes); });
  return error;
}

}  // namespace

extern "C" {

cudaError_t cudaGetLastError() { return last_error(__func__, true); }
cudaError_t cudaPeekAtLastError() { return last_error(__func__, false); }
const char* cudaGetErrorName(cudaError_t code) { return error_name(code); }
const char* cudaGetErrorString(cudaError_t code) { return error_text(code); }

cudaError_t cudaGetDeviceCount(int* count) { return answer(__func__, count, 1); }
cudaError_t cudaGetDevice(int* device) { return answer(__func__, device, 0); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return answer(__func__, wanted == nullptr ? nullptr : device, 0);
}
cudaError_t cudaDriverGetVersion(int* version) { return answer(__func__, version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) {
  return answer(__func__, version, CUDART_VERSION);
}

cudaError_t cudaSetDevice(int device) {
  return Runtime::call_always(__func__, [&](Runtime&) { require_device(device); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return Runtime::call_always("cudaGetDeviceProperties", [&](Runtime& runtime) {
    require_device(device);
    result(properties) = properties_of(runtime.gpu);
    note_unknown_bus(runtime);
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return Runtime::call_always(__func__, [&](Runtime& runtime) {
    require_device(device);
    require(attribute > 0 && attribute < cudaDevAttrMax);
    result(value) = attribute_of(runtime.gpu, attribute);
    if (attribute == cudaDevAttrGlobalMemoryBusWidth) note_unknown_bus(runtime);
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return Runtime::call(__func__, [&](Runtime&) {
    require_device(device | peer);
    result(can) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  return Runtime::call(__func__, [&](Runtime&) {
    require_device(peer);
    throw Failure(cudaErrorPeerAccessUnsupported);
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require_limit(runtime, limit);
    const size_t granted = granted_limit(runtime, limit, value);
    runtime.limits[limit] = granted;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require_limit(runtime, limit);
    result(value) = runtime.limit(limit);
  });
}

cudaError_t cudaDeviceReset() {
  return Runtime::call_always(__func__, [](Runtime& runtime) { runtime.reset(); });
}

// These choose how the host waits, how caches are shared out, and when a profiler looks. None of
// that changes a result.
cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require((flags & ~cudaDeviceMask) == 0 && std::popcount(flags & cudaDeviceScheduleMask) <= 1);
    runtime.preferences.device_flags = flags;
  });
}
cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return Runtime::call_always(__func__, [&](Runtime& runtime) {
    result(flags) = runtime.preferences.device_flags | cudaDeviceMapHost;
  });
}
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require(is_in_range(preference, cudaFuncCachePreferEqual));
    runtime.preferences.cache = preference;
  });
}
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { result(preference) = runtime.preferences.cache; });
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
  return Runtime::call(
      __func__, [&](Runtime&) { require(is_in_range(banks, cudaSharedMemBankSizeEightByte)); });
}
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return answer(__func__, banks, cudaSharedMemBankSizeFourByte);
}
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
}

}  // namespace warpscope::runtime
