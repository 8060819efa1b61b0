#pragma once

#include "arch/finding.h"
#include "arch/occupancy.h"
#include "launch/compiler.h"

namespace warpscope {

/// Fails unless the launch's arrays, and `spare_outputs` more copies of its outputs, fit in
/// `bytes`.
void check_fits(const Launch& launch, uint64_t bytes, const Message& memory_name,
                int spare_outputs = 0);

/// Fails if the grid or the block has a side of 0.
void check_not_empty(Dim3 grid, Dim3 block);

/// Throws a "launch-limit" Fault if the block exceeds the kernel's __launch_bounds__.
void check_launch_bounds(const ptx::Function& kernel, Dim3 block);

/// Fails as a GPU would refuse the launch, given what the compiled kernel needs.
void check_compiled_launch(const Launch& launch, const Build& build, uint64_t static_shared_bytes);

/// What one block asks of a multiprocessor.
arch::BlockDemand demand_of(const sim::Program& program, int threads, int registers,
                            uint64_t dynamic_shared_bytes);
/// The same for a block of the launch. The build must be of machine code.
arch::BlockDemand demand_of(const Launch& launch, const Build& build);

/// Throws a "launch-limit" Fault if the GPU's real register count lets no block fit.
void check_registers(Compiler& compiler, const Launch& launch, const std::stop_token& stop);

/// Fails for a launch that a GPU cannot repeat; see Launch::is_relocatable.
void check_relocatable(const Launch& launch);

constexpr uint64_t most_scheduled_blocks = 1 << 22;
void check_block_count(const Launch& launch);

}  // namespace warpscope
