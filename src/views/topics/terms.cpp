// The `terms` view shows CUDA's terms in other programming models, with their values in this
// launch.

#include "base/text.h"
#include "views/topics/parts.h"
#include "views/view.h"

namespace warpscope {

namespace {

void draw_terms(Panel& panel) {
  const Launch& launch = *panel.results.launch;
  const uint64_t blocks = launch.grid.volume();
  const Dim3 thread = panel.thread_in(launch.block);
  const Dim3 block = panel.block_in(launch.grid);
  const Rect room = panel.frame(tr("The ideas are the same in all four; mostly the names differ."),
                                {tr("The last column is worked out from this launch")});
  const auto say = [&](const Message& words) { return words.in(panel.canvas.style().translator); };
  draw_table(
      panel.canvas, room,
      {{"CUDA", "HIP", "OpenCL", "SYCL", say(tr("This launch"))},
       {say(tr("thread")), say(tr("thread")), "work-item", "work-item",
        say(grouped(blocks * launch.block.volume()))},
       {say(tr("warp")), say(tr("warp or wavefront")), "sub-group", "sub-group",
        say(grouped(blocks * ceil_div(launch.block.volume(), warp_size)))},
       {say(tr("block")), say(tr("block")), "work-group", "work-group", say(grouped(blocks))},
       {say(tr("grid")), say(tr("grid")), "NDRange", "nd_range", extent_text(launch.grid)},
       {"__shared__", "__shared__", "__local", "local_accessor", ""},
       {"__syncthreads()", "__syncthreads()", "barrier()", "group_barrier()", ""},
       {"threadIdx.x", "threadIdx.x", "get_local_id(0)", "item.get_local_id(2)",
        std::to_string(thread.x)},
       {"blockIdx.x", "blockIdx.x", "get_group_id(0)", "item.get_group(2)",
        std::to_string(block.x)},
       {"cudaMalloc", "hipMalloc", "clCreateBuffer", "malloc_device", ""}});
}

}  // namespace

View terms_view() {
  return {"terms", phrase("Terms"), phrase("CUDA's terms in HIP, OpenCL and SYCL."), needs_nothing,
          draw_terms};
}

}  // namespace warpscope
