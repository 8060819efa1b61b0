#pragma once

#include "runtime/streams.h"

namespace warpscope::runtime {

/// A context's graphs, and the executable graphs that were instantiated from them.
class Graphs {
 public:
  explicit Graphs(DeviceContext& context) : context_(context) {}

  GraphHandle add(Graph graph);
  const Graph& operator[](GraphHandle handle) const;
  void destroy(GraphHandle handle) { require(graphs_.erase(handle) > 0); }

  ExecutableGraphHandle instantiate(GraphHandle handle);
  void launch(ExecutableGraphHandle handle, StreamHandle stream_handle);
  void destroy(ExecutableGraphHandle handle) { require(executables_.erase(handle) > 0); }

 private:
  /// Each chain of dependent nodes runs in a stream of its own, so that parallel branches overlap
  /// in time and can race, exactly as the captured streams would.
  struct Executable {
    Graph graph;
    std::vector<size_t> branch_of;  ///< By node. Branch 0 is the stream that launches the graph.
    std::vector<Stream> side_branches;
    VectorClock previous_launch;  ///< CUDA runs the launches of one executable graph in order.
  };

  void run(Executable& executable, Stream& stream);

  DeviceContext& context_;
  std::map<GraphHandle, Graph> graphs_;
  std::map<ExecutableGraphHandle, Executable> executables_;
  uintptr_t next_handle_ = 0x6000;
};

}  // namespace warpscope::runtime
