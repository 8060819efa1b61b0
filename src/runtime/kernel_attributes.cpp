#include "runtime/kernel_attributes.h"

#include <utility>

#include "arch/occupancy.h"
#include "base/text.h"
#include "launch/limits.h"

namespace warpscope::runtime {
namespace {

int most_threads_of(DeviceContext& context, LoadedKernel& kernel) {
  const uint64_t bound = kernel.launch.program->kernel().most_threads;
  int threads =
      bound != 0 ? static_cast<int>(bound) : context.device.gpu.generation.threads_per_block;
  while (threads > warp_size && resident_blocks(context, kernel, threads, 0) == 0)
    threads -= warp_size;
  return threads;
}

int target_of(std::string_view ptx) {
  constexpr std::string_view directive = ".target sm_";
  const std::string_view target = ptx.substr(ptx.find(directive) + directive.size(), 3);
  return parse_number<int>(target.substr(0, target.find_first_not_of("0123456789"))).value_or(0);
}

}  // namespace

KernelAttributes attributes_of(DeviceContext& context, LoadedKernel& kernel) {
  const sim::Program& program = *kernel.launch.program;
  KernelAttributes attributes{.static_shared_bytes = program.static_shared_bytes,
                              .most_threads = most_threads_of(context, kernel),
                              .registers = context.modules.registers_of(kernel),
                              .ptx_target = target_of(kernel.module->unit->ptx)};
  for (const ptx::Variable& variable : program.module->variables)
    attributes.constant_bytes += variable.space == ptx::Space::constant ? variable.bytes : 0;
  for (const auto& [variable, extent] : program.routines.front().locals)
    attributes.local_bytes +=
        program.module->variables[variable].space == ptx::Space::local ? extent.bytes : 0;
  return attributes;
}

void set_most_dynamic_shared(DeviceContext& context, LoadedKernel& kernel, int bytes) {
  require(bytes >= 0 && std::cmp_less_equal(bytes + kernel.launch.program->static_shared_bytes,
                                            context.device.gpu.generation.shared_per_block()));
  kernel.most_dynamic_shared = bytes;
}

void set_carveout(DeviceContext& context, const LoadedKernel& kernel, int percent) {
  require(percent >= CacheConfig::no_carveout && percent <= 100);
  context.cache_config.carveouts[&kernel] = percent;
}

int resident_blocks(DeviceContext& context, LoadedKernel& kernel, int threads,
                    size_t dynamic_shared_bytes) {
  arch::Generation generation = context.device.gpu.generation;
  if (threads > generation.threads_per_block ||
      std::cmp_greater(dynamic_shared_bytes, kernel.most_dynamic_shared))
    return 0;
  const arch::BlockDemand demand = demand_of(
      *kernel.launch.program, threads, context.modules.registers_of(kernel), dynamic_shared_bytes);
  generation.shared_kb_per_sm =
      carveout_kb(generation, context.cache_config.shared_memory_percent(kernel), demand);
  return occupancy_of(generation, demand).blocks;
}

}  // namespace warpscope::runtime
