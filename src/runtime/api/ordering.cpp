// Streams, events and waiting.

#include "runtime/api/interface.h"
#include "runtime/synchronization.h"

namespace warpscope::runtime {
namespace {

cudaError_t create_stream(const char* name, cudaStream_t* stream, unsigned flags, int priority) {
  return api_call(name, [&](DeviceContext& context) {
    require(flags <= cudaStreamNonBlocking && stream != nullptr);
    *stream = std::bit_cast<cudaStream_t>(
        context.streams.create(flags != cudaStreamNonBlocking, priority));
  });
}

cudaError_t record_call(const char* name, cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return api_call(name, [&](DeviceContext& context) {
    require(flags <= cudaEventRecordExternal);
    record_event(context, to_core(event), to_core(stream), flags == cudaEventRecordExternal);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return create_stream(__func__, stream, 0, 0); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags, 0);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api_call(__func__,
                  [&](DeviceContext& context) { context.streams.destroy(to_core(stream)); });
}
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api_call(__func__, [&](DeviceContext& context) {
    result(flags) =
        context.streams[to_core(stream)].is_blocking ? cudaStreamDefault : cudaStreamNonBlocking;
  });
}
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api_call(__func__, [&](DeviceContext& context) {
    result(priority) = context.streams[to_core(stream)].priority;
  });
}
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api_call(__func__, [&](DeviceContext& context) {
    result(id) = context.streams[to_core(stream)].number + 1;
  });
}
cudaError_t cudaStreamSetAttribute(cudaStream_t handle, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
  return api_call(__func__, [&](DeviceContext& context) {
    Stream& stream = context.streams[to_core(handle)];
    require(value != nullptr && attribute != 0 &&
            is_in_range(attribute, cudaLaunchAttributeMemSyncDomain));
    // The other attributes are hints for caches and for waiting, which change no result.
    if (attribute == cudaStreamAttributePriority) stream.set_priority(value->priority);
  });
}
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = Stream::highest_priority;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  return api_call(__func__, [](DeviceContext& context) { synchronize(context); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api_call(__func__, [&](DeviceContext& context) { synchronize(context, to_core(stream)); });
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api_call(__func__, [&](DeviceContext& context) { query(context, to_core(stream)); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api_call(__func__, [&](DeviceContext& context) {
    require(function != nullptr);
    call_host_function(context, to_core(stream), [=] { function(data); });
  });
}
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned flags) {
  return api_call(__func__, [&](DeviceContext& context) {
    require(function != nullptr && flags == 0);
    call_host_function(
        context, to_core(stream), [=] { function(stream, cudaSuccess, data); }, false);
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api_call(__func__, [&](DeviceContext& context) {
    require(flags < 8 && event != nullptr);
    require((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0);
    *event = std::bit_cast<cudaEvent_t>(
        context.streams.create_event((flags & cudaEventDisableTiming) == 0));
  });
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call(__func__,
                  [&](DeviceContext& context) { context.streams.destroy(to_core(event)); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record_call(__func__, event, stream, cudaEventRecordDefault);
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return record_call(__func__, event, stream, flags);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api_call(__func__, [&](DeviceContext& context) {
    require(flags <= cudaEventWaitExternal);
    wait_for_event(context, to_core(stream), to_core(event), flags == cudaEventWaitExternal);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call(__func__, [&](DeviceContext& context) { synchronize(context, to_core(event)); });
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api_call(__func__, [&](DeviceContext& context) { query(context, to_core(event)); });
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t from, cudaEvent_t to) {
  return api_call(__func__, [&](DeviceContext& context) {
    float& elapsed = result(ms);
    elapsed = static_cast<float>(elapsed_ms(context, to_core(from), to_core(to)));
  });
}
}

}  // namespace warpscope::runtime
