// Streams, events and waiting.

#include <algorithm>

#include "runtime/copies.h"

namespace warpscope::runtime {
namespace {

constexpr int highest_priority = -5;

void wait(Runtime& runtime, const Progress& progress) {
  runtime.record({.kind = HostCall::Kind::wait,
                  .after = progress.calls_beyond(runtime.streams.host()),
                  .holds_host = true});
  runtime.host_timers.on_synchronization();
  runtime.wait_for(progress);
}

void ask(Runtime& runtime, const Progress& progress) {
  runtime.clock.advance_by(ms_of_a_call);
  require(progress.ms <= runtime.clock.now_ms(), cudaErrorNotReady);
  if (!runtime.streams.host().has_all_of(progress)) wait(runtime, progress);
}

void require_uncaptured(const Event& event) {
  if (!event.capture) return;
  const Message why =
      tr("The event was recorded during a capture, where it only orders the graph's nodes. Use "
         "cudaEventRecordWithFlags with cudaEventRecordExternal, or record it around the graph's "
         "launch.");
  if (event.capture->state == Capture::State::ended) throw Failure(cudaErrorInvalidValue, why);
  invalidate(*event.capture, cudaErrorCapturedEvent, why);
}

/// What the host waits for, or asks about, when it names an event or a stream.
Progress progress_of(Runtime& runtime, cudaEvent_t handle) {
  const Event& event = runtime.streams[handle];
  require_uncaptured(event);
  runtime.streams.forbid_while_capturing();
  return event.recorded.value_or(Progress());
}
Progress progress_of(Runtime& runtime, cudaStream_t handle) {
  Stream& stream = runtime.streams[handle];
  runtime.streams.forbid_while_capturing(&stream);
  return runtime.streams.start_in(stream);
}

cudaError_t create_stream(const char* name, cudaStream_t* stream, unsigned flags, int priority) {
  return Runtime::call(name, [&](Runtime& runtime) {
    require(flags <= cudaStreamNonBlocking && stream != nullptr);
    *stream = runtime.streams.create(flags, std::clamp(priority, highest_priority, 0));
  });
}

/// The function may tell the host's threads that the stream has come so far, so the host counts as
/// having waited.
cudaError_t call_back(const char* name, cudaStream_t handle, bool has_valid_arguments,
                      bool can_be_captured, const std::function<void()>& function) {
  return Runtime::call(name, [&](Runtime& runtime) {
    require(has_valid_arguments);
    if (const Stream& stream = runtime.streams[handle]; stream.capture && !can_be_captured)
      runtime.streams.forbid_while_capturing(&stream);
    runtime.submit(handle, [&runtime, function](Stream& stream) {
      Underway work = runtime.begin(stream, {.holds_host = true});
      runtime.end(work, Engine::compute, 0);
      const ProgramClock::Scope running(runtime.clock, true);
      function();
    });
  });
}

void record_event(Runtime& runtime, Event& event, Stream& stream) {
  if (event.keeps_time) runtime.host_timers.on_timing_event();
  Underway work = runtime.begin(stream, {.kind = HostCall::Kind::event});
  runtime.end(work, Engine::compute, 0);
  event = {event.keeps_time, stream.end};
}

/// With cudaEventRecordExternal, a capture makes the record a node of its graph. Otherwise the
/// event only stands for the nodes that have been captured so far.
cudaError_t record_or_capture(const char* name, cudaEvent_t handle, cudaStream_t in,
                              unsigned flags) {
  return Runtime::call(name, [&](Runtime& runtime) {
    Event& event = runtime.streams[handle];
    Stream& stream = runtime.streams[in];
    require(flags <= cudaEventRecordExternal);
    require(flags == cudaEventRecordDefault || stream.capture, cudaErrorIllegalState);
    if (stream.capture && flags == cudaEventRecordDefault) {
      event = {event.keeps_time, std::nullopt, stream.capture, stream.captured};
      return;
    }
    if (event.keeps_time) runtime.launcher.start_timing();
    runtime.submit(in, [&runtime, handle](Stream& given) {
      record_event(runtime, runtime.streams[handle], given);
    });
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
  return Runtime::call(__func__, [&](Runtime& runtime) { runtime.streams.destroy(stream); });
}
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { result(flags) = runtime.streams[stream].flags; });
}
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return Runtime::call(
      __func__, [&](Runtime& runtime) { result(priority) = runtime.streams[stream].priority; });
}
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { result(id) = runtime.streams[stream].number + 1; });
}
cudaError_t cudaStreamSetAttribute(cudaStream_t handle, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    Stream& stream = runtime.streams[handle];
    require(value != nullptr && attribute != 0 &&
            is_in_range(attribute, cudaLaunchAttributeMemSyncDomain));
    // The others are hints for caches and for waiting, which change no result.
    if (attribute == cudaStreamAttributePriority)
      stream.priority = std::clamp(value->priority, highest_priority, 0);
  });
}
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = highest_priority;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  return Runtime::call(__func__, [](Runtime& runtime) {
    runtime.streams.forbid_while_capturing();
    wait(runtime, runtime.streams.end_of_all());
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { wait(runtime, progress_of(runtime, stream)); });
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { ask(runtime, progress_of(runtime, stream)); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call_back(__func__, stream, function != nullptr, true, [=] { function(data); });
}
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned flags) {
  return call_back(__func__, stream, function != nullptr && flags == 0, false,
                   [=] { function(stream, cudaSuccess, data); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require(flags < 8 && event != nullptr);
    require((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0);
    *event = runtime.streams.create_event((flags & cudaEventDisableTiming) == 0);
  });
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return Runtime::call(__func__, [&](Runtime& runtime) { runtime.streams.destroy(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record_or_capture(__func__, event, stream, cudaEventRecordDefault);
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return record_or_capture(__func__, event, stream, flags);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t in, cudaEvent_t handle, unsigned flags) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const Event& event = runtime.streams[handle];
    Stream& stream = runtime.streams[in];
    require(flags <= cudaEventWaitExternal);
    require(flags == cudaEventWaitDefault || stream.capture, cudaErrorIllegalState);
    if (flags == cudaEventWaitDefault && event.capture) {
      if (event.capture->state == Capture::State::ended) require_uncaptured(event);
      require(!stream.capture || stream.capture == event.capture, cudaErrorStreamCaptureMerge);
      stream.capture = event.capture;
      return stream.captured.insert(event.captured.begin(), event.captured.end());
    }
    if (flags == cudaEventWaitDefault && stream.capture) {
      if (!event.recorded) return;
      invalidate(*stream.capture, cudaErrorStreamCaptureIsolation,
                 tr("A captured stream cannot wait for work outside the capture. Wait before the "
                    "capture begins, or pass cudaEventWaitExternal."));
    }
    runtime.submit(in, [&runtime, handle](Stream& given) {
      runtime.streams.order_after(given, runtime.streams[handle].recorded.value_or(Progress()));
    });
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { wait(runtime, progress_of(runtime, event)); });
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { ask(runtime, progress_of(runtime, event)); });
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t from, cudaEvent_t to) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    float& elapsed = result(ms);
    const Event& start = runtime.streams[from];
    const Event& end = runtime.streams[to];
    require_uncaptured(start);
    require_uncaptured(end);
    if (!start.recorded || !end.recorded || !start.keeps_time || !end.keeps_time)
      throw Failure(cudaErrorInvalidResourceHandle,
                    tr("Both events must keep time, and must have been recorded."));
    if (!runtime.streams.host().has_all_of(*end.recorded)) {
      runtime.journal.report(FindingKind::missing_sync,
                             tr("Line {} asks for the time of an event that may not have "
                                "happened yet. Call cudaEventSynchronize first.",
                                runtime.site().where.line),
                             {runtime.site().where});
      require(end.recorded->ms <= runtime.clock.now_ms(), cudaErrorNotReady);
    }
    elapsed = static_cast<float>(end.recorded->ms - start.recorded->ms);
    runtime.note_modelled_times();
  });
}
}

}  // namespace warpscope::runtime
