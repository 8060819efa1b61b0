#pragma once

#include "arch/finding.h"
#include "arch/occupancy.h"
#include "launch/compiler.h"

namespace warpscope {

/// Fails unless the launch's arrays, and `spare_outputs` more copies of its outputs, fit in
/// `bytes`.
void check_fits(const Launch& launch, uint64_t bytes, const Message& memory_name,
                int spare_outputs = 0);

/// Fails as a GPU would refuse the launch, now that the compiled kernel's needs are known.
void check_compiled_launch(const Launch& launch, const Build& build, uint64_t static_shared_bytes);

/// What a block asks of a multiprocessor. The build is of machine code.
arch::Demand demand_of(const Launch& launch, const Build& build);

/// Throws a "launch-limit" Fault if the card's real register count lets no block fit.
void check_registers(Compiler& compiler, const Launch& launch, const std::stop_token& stop);

constexpr uint64_t most_scheduled_blocks = 1 << 22;
void check_block_count(const Launch& launch);

}  // namespace warpscope
