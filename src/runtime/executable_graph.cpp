#include "runtime/executable_graph.h"

#include <algorithm>

namespace warpscope::runtime {

ExecutableGraph::ExecutableGraph(Streams& streams, Graph graph)
    : streams_(streams), graph_(std::move(graph)) {
  std::vector<bool> is_continued(graph_.size());
  for (const GraphNode& node : graph_) {
    const auto free_end = std::ranges::find_if(
        node.dependencies, [&](size_t earlier) { return !is_continued[earlier]; });
    if (free_end != node.dependencies.end()) {
      is_continued[*free_end] = true;
      branch_of_.push_back(branch_of_[*free_end]);
      continue;
    }
    if (!branch_of_.empty()) side_branches_.push_back(streams_.make_graph_branch());
    branch_of_.push_back(side_branches_.size());
  }
}

void ExecutableGraph::launch(Stream& stream) {
  streams_.order_after(stream, previous_launch_);
  for (Stream& branch : side_branches_) branch.end = streams_.start_in(stream);
  std::vector<Progress> ends;
  for (const GraphNode& node : graph_) {
    const size_t number = branch_of_[ends.size()];
    Stream& branch = number == 0 ? stream : side_branches_[number - 1];
    for (const size_t earlier : node.dependencies) streams_.order_after(branch, ends[earlier]);
    node.work(branch);
    ends.push_back(branch.end);
  }
  for (const Stream& branch : side_branches_) streams_.order_after(stream, branch.end);
  previous_launch_ = stream.end;
}

}  // namespace warpscope::runtime
