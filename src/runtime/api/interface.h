#pragma once

#include <cuda_runtime_api.h>

#include <bit>
#include <mutex>

#include "runtime/copies.h"
#include "runtime/runtime.h"

/// The C interface: CUDA's runtime API, cuBLAS, and the functions of the C library that the linker
/// sends here. Each function checks the pointers and flags that only C has, translates CUDA's types
/// to the core's, and calls the process's one Runtime.
namespace warpscope::runtime {

struct ProcessRuntime {
  Runtime runtime;
  std::recursive_mutex mutex;  ///< It is held during each call.
};

/// The instance is made at the first call, and is never destroyed.
ProcessRuntime& the_process();
/// Installs the handlers that diagnose a crash and an access of guarded memory.
void handle_signals(bool also_when_stopped);
/// Starts to note the blocks that the program gets from malloc and new.
const HostHeap* watch_host_heap();

/// Runs `body` as the call `name`, and returns its error code. If warpscope cannot go on, the
/// process ends.
cudaError_t api_call(const char* name, const Runtime::CallBody& body,
                     Runtime::AfterFault after_fault = Runtime::AfterFault::fails);
inline cudaError_t api_call_always(const char* name, const Runtime::CallBody& body) {
  return api_call(name, body, Runtime::AfterFault::works);
}

cudaError_t error_code(Status status);
const char* error_name(cudaError_t code);
const char* error_text(cudaError_t code);

/// The place that a call writes a result to. Fails for a null pointer.
template <class Value>
Value& result(Value* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// CUDA's handles carry the core's numbers. Null, cudaStreamLegacy and cudaStreamPerThread are 0, 1
// and 2, like the named values of StreamHandle.
inline StreamHandle to_core(cudaStream_t stream) { return std::bit_cast<StreamHandle>(stream); }
inline std::optional<StreamHandle> to_core(std::optional<cudaStream_t> stream) {
  return stream ? std::optional(to_core(*stream)) : std::nullopt;
}
inline EventHandle to_core(cudaEvent_t event) { return std::bit_cast<EventHandle>(event); }
inline GraphHandle to_core(cudaGraph_t graph) { return std::bit_cast<GraphHandle>(graph); }
inline ExecutableGraphHandle to_core(cudaGraphExec_t graph) {
  return std::bit_cast<ExecutableGraphHandle>(graph);
}

inline CopyDirection to_core(cudaMemcpyKind kind) {
  static_assert(cudaMemcpyDefault == static_cast<int>(CopyDirection::inferred));
  return static_cast<CopyDirection>(kind);
}
inline CachePreference to_core(cudaFuncCache preference) {
  static_assert(cudaFuncCachePreferEqual == static_cast<int>(CachePreference::equal));
  require(is_in_range(preference, cudaFuncCachePreferEqual));
  return static_cast<CachePreference>(preference);
}

/// `function` is the address that stands for the kernel on the host.
void launch_kernel(DeviceContext& context, const void* function, dim3 grid, dim3 block,
                   size_t shared_bytes, cudaStream_t stream, void** arguments,
                   bool is_cooperative = false);

}  // namespace warpscope::runtime
