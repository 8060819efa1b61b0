#pragma once

#include "runtime/context.h"

/// The calls that order streams with each other and with the host.
namespace warpscope::runtime {

// The host waits for the whole context, for a stream or for an event.
void synchronize(DeviceContext& context);
void synchronize(DeviceContext& context, StreamHandle stream);
void synchronize(DeviceContext& context, EventHandle event);

// These fail with Status::not_ready if the modelled time has not come. Otherwise they count as a
// wait, because the program then knows that the work is complete.
void query(DeviceContext& context, StreamHandle stream);
void query(DeviceContext& context, EventHandle event);

/// In a capture, an event only stands for the nodes so far, unless `is_external` makes its record a
/// node of the graph.
void record_event(DeviceContext& context, EventHandle handle, StreamHandle stream_handle,
                  bool is_external = false);
/// Later operations in the stream come after the event. If the event belongs to a capture, the
/// stream joins that capture, unless `is_external` makes the wait a node of the graph.
void wait_for_event(DeviceContext& context, StreamHandle stream_handle, EventHandle handle,
                    bool is_external = false);
double elapsed_ms(DeviceContext& context, EventHandle from, EventHandle to);

/// The function may tell the host's threads that the stream has come so far, so the host counts as
/// having waited.
void call_host_function(DeviceContext& context, StreamHandle handle, std::function<void()> function,
                        bool can_be_captured = true);

}  // namespace warpscope::runtime
