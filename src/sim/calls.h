#pragma once

#include "sim/context.h"

namespace warpscope::sim {

constexpr uint32_t deepest_call = 512;
constexpr uint32_t most_local_bytes = 128 << 10;

/// Fails for a kernel whose threads would each need `bytes` of local memory, if that is too much.
void check_local_memory(uint64_t bytes);

/// The frame for a call of `routine` from `caller`. Frame::caller and Frame::call_pc are left
/// unset.
Frame frame_after(const Program& program, const Frame& caller, uint32_t routine, LaneMask lanes);
bool overflows_stack(const Program& program, const Frame& frame);

/// The stack that CUDA gives each thread, unless the host code raises cudaLimitStackSize.
constexpr uint64_t default_stack_bytes = 1024;
/// A low estimate of the stack that the running path's recursion would take on a GPU.
uint64_t recursive_stack_bytes(const Context& context);

/// Adds a path to the warp for each routine that the lanes of `path` call.
/// Afterwards `context` no longer points at registers.
void call(const Context& context, const Op& op, const Path& path);
void return_to_caller(const Program& program, Warp& warp, Path& path);

}  // namespace warpscope::sim
