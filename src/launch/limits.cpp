#include "launch/limits.h"

#include "arch/limits.h"
#include "base/text.h"

namespace warpscope {
namespace {

void check_shared_opt_in(const Launch& launch, uint64_t static_shared_bytes) {
  constexpr uint64_t most_unasked = 48 << 10;
  const HostLimits& limits = launch.extras.host_limits;
  const uint32_t bytes = launch.shared_bytes;
  const double allowed =
      limits.shared_opt_in.value_or(static_cast<double>(most_unasked - static_shared_bytes));
  // A launch that the user has described has no host code, and counts as having opted in.
  if (limits.stated_shared_bytes != bytes || bytes <= allowed) return;
  throw Fault(
      {FindingKind::launch_limit,
       {},
       tr("The file's launch asks for {} bytes of dynamic shared memory, and CUDA refuses more "
          "than {:.0f}. Call cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, "
          "{}) before it.",
          bytes, allowed, launch.extras.title.empty() ? "kernel" : launch.extras.title, bytes)});
}

}  // namespace

void check_fits(const Launch& launch, uint64_t bytes, const Message& memory_name,
                int spare_outputs) {
  uint64_t needed = launch.array_bytes();
  for (const size_t output : launch.outputs())
    needed += spare_outputs * launch.allocations[output].content.bytes();
  if (needed <= bytes) return;
  fail("The arrays need {}, and only {} of {} memory is free. Use a smaller size.",
       bytes_text(needed), bytes_text(bytes), memory_name);
}

void check_compiled_launch(const Launch& launch, const Build& build, uint64_t static_shared_bytes) {
  check_launch(launch.gpu, launch.grid, launch.block, static_shared_bytes + launch.shared_bytes);
  if (constexpr uint64_t most = 48 << 10; static_shared_bytes > most) {
    throw Fault({FindingKind::launch_limit,
                 {},
                 tr("The kernel declares {} bytes of shared memory, and a GPU allows {} in arrays "
                    "of fixed size. Use smaller tiles, or an extern __shared__ array.",
                    static_shared_bytes, most)});
  }
  check_shared_opt_in(launch, static_shared_bytes);
  if (const uint64_t most = build.kernel->most_threads; most != 0 && launch.block.volume() > most) {
    throw Fault({FindingKind::launch_limit,
                 {},
                 tr("A block of {} has {} threads, and the kernel's __launch_bounds__ allow {}. "
                    "Use a smaller block.",
                    extent_text(launch.block), launch.block.volume(), most)});
  }
}

arch::Demand demand_of(const Launch& launch, const Build& build) {
  const auto program = build.program();
  return {static_cast<int>(launch.block.volume()), build.compiled.registers.at(build.kernel->name),
          static_cast<int>(program->static_shared_bytes + launch.shared_bytes),
          static_cast<int>(program->parameter_bytes())};
}

void check_registers(Compiler& compiler, const Launch& launch, const std::stop_token& stop) {
  const arch::Generation& generation = launch.gpu.generation;
  const arch::Demand worst{static_cast<int>(launch.block.volume()),
                           generation.registers_per_thread};
  // Finding out takes a second compilation, and a count that only stands in proves nothing.
  if (occupancy_of(generation, worst).blocks > 0 ||
      compiler.nearest_target(generation.capability) != generation.capability)
    return;
  const arch::Demand demand =
      demand_of(launch, *compiler.build(launch, Output::machine_code, stop));
  if (occupancy_of(generation, demand).blocks == 0)
    throw Fault({FindingKind::launch_limit, {}, why_nothing_fits(launch.gpu, demand)});
}

void check_block_count(const Launch& launch) {
  if (launch.grid.volume() <= most_scheduled_blocks) return;
  fail(
      "The timed launch has {}, and a timeline holds {}. Use larger blocks or a smaller timed "
      "size.",
      counted(launch.grid.volume(), "{} block", "{} blocks"), grouped(most_scheduled_blocks));
}

}  // namespace warpscope
