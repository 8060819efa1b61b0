#include "runtime/graphs.h"

#include <algorithm>

#include "runtime/context.h"

namespace warpscope::runtime {

GraphHandle Graphs::add(Graph graph) {
  return graphs_.emplace(GraphHandle{next_handle_++}, std::move(graph)).first->first;
}

const Graph& Graphs::operator[](GraphHandle handle) const {
  require(graphs_.contains(handle));
  return graphs_.at(handle);
}

ExecutableGraphHandle Graphs::instantiate(GraphHandle handle) {
  Executable executable{(*this)[handle]};
  std::vector<size_t>& branch_of = executable.branch_of;
  std::vector<bool> is_continued(executable.graph.size());
  for (const GraphNode& node : executable.graph) {
    const auto free_end = std::ranges::find_if(
        node.dependencies, [&](size_t earlier) { return !is_continued[earlier]; });
    if (free_end != node.dependencies.end()) {
      is_continued[*free_end] = true;
      branch_of.push_back(branch_of[*free_end]);
      continue;
    }
    if (!branch_of.empty())
      executable.side_branches.push_back(context_.streams.make_graph_branch());
    branch_of.push_back(executable.side_branches.size());
  }
  const ExecutableGraphHandle made{next_handle_++};
  executables_.emplace(made, std::move(executable));
  return made;
}

void Graphs::launch(ExecutableGraphHandle handle, StreamHandle stream_handle) {
  require(executables_.contains(handle));
  Stream& stream = context_.streams[stream_handle];
  if (stream.capture) context_.streams.forbid_while_capturing(&stream);
  context_.host.clock.advance_by(call_overhead_ms);
  context_.streams.require_unblocked(stream);
  context_.is_launching_graph = true;
  run(executables_.at(handle), stream);
}

void Graphs::run(Executable& executable, Stream& stream) {
  Streams& streams = context_.streams;
  streams.order_after(stream, executable.previous_launch);
  for (Stream& branch : executable.side_branches) branch.end = streams.start_in(stream);
  std::vector<VectorClock> ends;
  for (const GraphNode& node : executable.graph) {
    const size_t number = executable.branch_of[ends.size()];
    Stream& branch = number == 0 ? stream : executable.side_branches[number - 1];
    for (const size_t earlier : node.dependencies) streams.order_after(branch, ends[earlier]);
    context_.host.call.name = node.call_name;
    context_.host.call.site = node.site;
    context_.execute(node.operation, branch);
    ends.push_back(branch.end);
  }
  for (const Stream& branch : executable.side_branches) streams.order_after(stream, branch.end);
  executable.previous_launch = stream.end;
}

}  // namespace warpscope::runtime
