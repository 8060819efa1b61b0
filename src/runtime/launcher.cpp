#include "runtime/launcher.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "arch/limits.h"
#include "arch/occupancy.h"
#include "base/text.h"
#include "runtime/runtime.h"
#include "sim/heap.h"

namespace warpscope::runtime {
namespace {

constexpr cudaError_t bad_configuration =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

[[noreturn]] void exceed(cudaError_t code, const Message& why) {
  throw Failure(code, why, FindingKind::launch_limit);
}

/// A GPU accepts the host's own pointer to registered memory, while the emulator reaches that
/// memory at another address.
void translate_registered_pointers(Allocations& allocations, std::vector<uint8_t>& parameter) {
  for (size_t at = 0; at + sizeof(uint64_t) <= parameter.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &parameter[at], sizeof word);
    const LiveAllocation* const found =
        word < sim::end_of_host_memory ? allocations.find(word) : nullptr;
    if (found == nullptr || found->kind != Allocations::Kind::registered) continue;
    word += found->device_address - found->address;
    std::memcpy(&parameter[at], &word, sizeof word);
  }
}

}  // namespace

int Launcher::resident_blocks(LiveKernel& kernel, int threads, size_t dynamic_shared_bytes) {
  arch::Generation generation = runtime_.gpu.generation;
  if (threads > generation.threads_per_block ||
      std::cmp_greater(dynamic_shared_bytes, kernel.most_dynamic_shared))
    return 0;
  const sim::Program& program = *kernel.launch.program;
  const arch::Demand demand{threads, runtime_.modules.registers_of(kernel),
                            static_cast<int>(program.static_shared_bytes + dynamic_shared_bytes),
                            static_cast<int>(program.parameter_bytes())};
  generation.shared_kb_per_sm =
      carveout_kb(generation, runtime_.preferences.shared_memory_percent(kernel), demand);
  return occupancy_of(generation, demand).blocks;
}

void Launcher::check_limits(LiveKernel& kernel, const LaunchWish& wish,
                            const ProgramLaunch& shape) {
  const arch::GpuProfile& gpu = runtime_.gpu;
  const sim::Program& program = *kernel.launch.program;
  if (shape.grid.volume() == 0)
    exceed(bad_configuration,
           tr("A grid of {} has no blocks. Make each side at least 1.", extent_text(shape.grid)));
  if (shape.block.volume() == 0)
    exceed(bad_configuration, tr("A block of {} has no threads. Make each side at least 1.",
                                 extent_text(shape.block)));
  try {
    arch::check_launch(gpu, shape.grid, shape.block, program.static_shared_bytes);
  } catch (const Fault& fault) {
    exceed(bad_configuration, fault.message());
  }
  const auto threads = static_cast<int>(shape.block.volume());
  if (const uint64_t most = program.kernel().most_threads;
      most != 0 && shape.block.volume() > most) {
    exceed(cudaErrorInvalidValue, tr("A block of {} has {} threads, and the kernel's "
                                     "__launch_bounds__ allow {}. Use a smaller block.",
                                     extent_text(shape.block), threads, most));
  }
  if (std::cmp_greater(wish.shared_bytes, kernel.most_dynamic_shared)) {
    exceed(cudaErrorInvalidValue,
           tr("It asks for {} bytes of dynamic shared memory, and the kernel may have {}. Ask for "
              "less, or raise cudaFuncAttributeMaxDynamicSharedMemorySize.",
              wish.shared_bytes, kernel.most_dynamic_shared));
  }
  // Counting the registers takes the assembler. Old cards have no count that could be trusted.
  const bool may_lack_registers = static_cast<int>(program.routines.front().rows) * threads >
                                      gpu.generation.registers_per_sm / 2 ||
                                  program.routines.size() > 1;
  if (may_lack_registers &&
      kernel.code->nearest_target(gpu.generation.capability) == gpu.generation.capability &&
      resident_blocks(kernel, threads, wish.shared_bytes) == 0)
    exceed(cudaErrorLaunchOutOfResources, why_nothing_fits(gpu, {threads, *kernel.registers}));
  if (!wish.is_cooperative) return;
  if (const int most = gpu.sms * resident_blocks(kernel, threads, wish.shared_bytes);
      std::cmp_greater(shape.grid.volume(), most))
    exceed(cudaErrorCooperativeLaunchTooLarge,
           tr("All blocks of a cooperative launch must fit on the card at once, and only {} do. "
              "Use a smaller grid.",
              most));
}

void Launcher::launch(const LaunchWish& wish) {
  LiveKernel& kernel = runtime_.modules.kernel(wish.function);
  PendingLaunch pending{.kernel = &kernel, .is_cooperative = wish.is_cooperative};
  pending.shape = {kernel.number,
                   {wish.grid.x, wish.grid.y, wish.grid.z},
                   {wish.block.x, wish.block.y, wish.block.z},
                   static_cast<uint32_t>(wish.shared_bytes)};
  check_limits(kernel, wish, pending.shape);
  for (const sim::Extent& parameter : kernel.launch.program->parameters) {
    require(wish.arguments != nullptr);
    const auto* const value =
        static_cast<const uint8_t*>(wish.arguments[pending.parameters.size()]);
    translate_registered_pointers(runtime_.allocations,
                                  pending.parameters.emplace_back(value, value + parameter.bytes));
  }
  runtime_.submit(wish.stream, [this, pending](Stream& stream) { run(pending, stream); });
}

uint64_t Launcher::heap_address() {
  if (!has_heap()) {
    LiveAllocation wish;
    wish.name = "heap";
    wish.kind = Allocations::Kind::heap;
    wish.bytes = sim::Heap::buffer_bytes(runtime_.limit(cudaLimitMallocHeapSize));
    heap_ = &runtime_.allocations.add(wish);
  }
  return heap_->address;
}

void Launcher::run(PendingLaunch pending, Stream& stream) {
  LiveKernel& kernel = *pending.kernel;
  if (kernel.launch.program->uses_heap) pending.heap = heap_address();
  Underway work = runtime_.begin(stream, {.name = kernel.name, .kind = HostCall::Kind::launch},
                                 pending.pointed_at(runtime_.allocations));
  if (work.call) {
    work.doer.launch = launches_++;
    history_.add(pending, work.doer.launch);
  }
  const LaunchTime time = runtime_.has_faulted() ? LaunchTime() : check_run_and_time(pending, work);
  if (work.call)
    runtime_.journal.writer()->end_launch(pending.shape.outputs, is_timing_ ? time.ms : 0);
  runtime_.end(work, Engine::compute, time.ms, time.share);
  if (!is_timing_) estimated_until_ms_ = std::max(estimated_until_ms_, stream.end.ms);
}

LaunchTime Launcher::check_run_and_time(PendingLaunch& pending, Underway& work) {
  check_.check(pending, work.doer);
  const auto known = is_timing_ ? times_.known_time(pending) : std::nullopt;
  const bool needs_prediction = is_timing_ && !known;
  if (needs_prediction) times_.before_run(pending);
  if (pending.is_cooperative && grid_barrier_ == 0)
    grid_barrier_ = runtime_.device.add_grid_barrier();
  const LaunchStatistics statistics = emulate(
      runtime_, pending, work, pending.is_cooperative ? grid_barrier_ : 0, needs_prediction);
  if (runtime_.has_faulted()) return {};
  if (known) return *known;
  return needs_prediction ? times_.after_run(pending, statistics)
                          : times_.estimate(pending, statistics);
}

void Launcher::start_timing() {
  constexpr double noticeable_ms = 0.05;
  if (runtime_.clock.is_real() || std::exchange(is_timing_, true) ||
      estimated_until_ms_ < runtime_.clock.now_ms() + noticeable_ms)
    return;
  runtime_.journal.note(
      tr("A launch was still running when the program started its first timer. The time of that "
         "launch is only estimated from its instructions."));
}

}  // namespace warpscope::runtime
