// Capturing streams into graphs, and launching those.

#include "runtime/copies.h"

namespace warpscope::runtime {
namespace {

template <class Handle, class Map, class... Arguments>
Handle keep_graph(Runtime& runtime, Map& graphs, Arguments&&... arguments) {
  constexpr uintptr_t first_handle = 0x6000;
  const uintptr_t number = first_handle + runtime.graphs_made++;
  graphs.try_emplace(number, std::forward<Arguments>(arguments)...);
  return static_cast<Handle>(pointer_to(number));
}

template <class Map>
auto find_graph(Map& graphs, const void* handle) {
  const auto found = graphs.find(reinterpret_cast<uintptr_t>(handle));
  require(found != graphs.end());
  return found;
}

cudaError_t instantiate(const char* name, cudaGraphExec_t* ready, cudaGraph_t graph,
                        unsigned long long flags) {
  return Runtime::call(name, [&](Runtime& runtime) {
    require(ready != nullptr && flags < 2 * cudaGraphInstantiateFlagUseNodePriority);
    *ready = keep_graph<cudaGraphExec_t>(runtime, runtime.executable_graphs, runtime.streams,
                                         find_graph(runtime.graphs, graph)->second);
  });
}

cudaStreamCaptureStatus status_of(const Stream& stream) {
  if (!stream.capture) return cudaStreamCaptureStatusNone;
  return stream.capture->state == Capture::State::active ? cudaStreamCaptureStatusActive
                                                         : cudaStreamCaptureStatusInvalidated;
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require(is_in_range(mode, cudaStreamCaptureModeRelaxed));
    runtime.streams.begin_capture(runtime.streams[stream], mode != cudaStreamCaptureModeRelaxed);
  });
}
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    result(graph) = nullptr;
    *graph = keep_graph<cudaGraph_t>(runtime, runtime.graphs,
                                     runtime.streams.end_capture(runtime.streams[stream]));
  });
}
cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus* status) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const Stream& stream = runtime.streams[handle];
    require(runtime.streams.capture_that_blocks(stream) == nullptr, cudaErrorStreamCaptureImplicit);
    result(status) = status_of(stream);
  });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require(graph != nullptr && flags == 0);
    *graph = keep_graph<cudaGraph_t>(runtime, runtime.graphs);
  });
}
cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    result(clone) =
        keep_graph<cudaGraph_t>(runtime, runtime.graphs, find_graph(runtime.graphs, graph)->second);
  });
}
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* ready, cudaGraph_t graph,
                                 unsigned long long flags) {
  return instantiate(__func__, ready, graph, flags);
}
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph,
                                          unsigned long long flags) {
  return instantiate(__func__, ready, graph, flags);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (nodes != nullptr) refuse_feature(tr("a graph's single nodes"));
    result(count) = find_graph(runtime.graphs, graph)->second.size();
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t handle) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    ExecutableGraph& graph = find_graph(runtime.executable_graphs, ready)->second;
    if (const Stream& stream = runtime.streams[handle]; stream.capture)
      runtime.streams.forbid_while_capturing(&stream);
    runtime.clock.advance_by(ms_of_a_call);
    runtime.is_launching_graph = true;
    runtime.submit(handle, [&](Stream& stream) { graph.launch(stream); });
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return Runtime::call(
      __func__, [&](Runtime& runtime) { runtime.graphs.erase(find_graph(runtime.graphs, graph)); });
}
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    runtime.executable_graphs.erase(find_graph(runtime.executable_graphs, ready));
  });
}
}

}  // namespace warpscope::runtime
