#pragma once

#include "analysis/check/check.h"
#include "scene/scene.h"
#include "sim/trace/block_trace.h"

namespace warpscope {

/// How a scene moves through its block's run.

uint64_t position_of(const Scene& scene, const sim::BlockTrace& trace);
void jump(Scene& scene, const sim::BlockTrace& trace, uint64_t position);
/// By `count` strides, or to a breakpoint on the way. Returns whether it hit one.
bool step(Scene& scene, const sim::BlockTrace& trace, sim::Direction direction, uint64_t count = 1);
/// Selects the block and thread of a finding, in the code as written. Its moment is found later.
void select_finding(Scene& scene, const CheckResult& check_result, size_t index);

}  // namespace warpscope
