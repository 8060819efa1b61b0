#pragma once

#include "runtime/streams.h"

namespace warpscope::runtime {

/// An instantiated graph. Each chain of dependent nodes runs in a stream of its own, so that
/// parallel branches overlap in time and can race, exactly as the captured streams would.
class ExecutableGraph {
 public:
  /// `streams` must outlive it.
  ExecutableGraph(Streams& streams, Graph graph);

  void launch(Stream& stream);

 private:
  Streams& streams_;
  Graph graph_;
  std::vector<size_t> branch_of_;  ///< By node. Branch 0 is the stream that launches the graph.
  std::vector<Stream> side_branches_;
  Progress previous_launch_;  ///< CUDA runs the launches of one executable graph in order.
};

}  // namespace warpscope::runtime
