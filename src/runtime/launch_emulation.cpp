#include "runtime/launch_emulation.h"

#include <algorithm>

#include "base/text.h"
#include "runtime/launch_watch.h"
#include "runtime/runtime.h"
#include "sim/grid.h"

namespace warpscope::runtime {
namespace {

/// Programs run longer kernels than pictures are made of.
constexpr uint64_t times_the_usual_budget = 64;

cudaError_t error_for(FindingKind kind) {
  switch (kind) {
    case FindingKind::misaligned:
      return cudaErrorMisalignedAddress;
    case FindingKind::assertion:
      return cudaErrorAssert;
    case FindingKind::trap:
      return cudaErrorLaunchFailure;
    case FindingKind::hang:
    case FindingKind::barrier_divergence:
      return cudaErrorLaunchTimeout;
    default:
      return cudaErrorIllegalAddress;
  }
}

/// Adds to Overruns what else every launch is watched for. One observer is quicker than a list.
class LaunchObserver final : public Overruns {
 public:
  explicit LaunchObserver(LaunchStatistics& statistics) : statistics_(statistics) {}

  void on_block_end(const sim::Block& block) override {
    uint64_t total = 0;
    uint64_t most = 0;
    for (const sim::Warp& warp : block.warps()) {
      total += warp.executed;
      most = std::max(most, warp.executed);
    }
    if (total <= longest_block_ && most <= longest_warp_) return;
    const std::scoped_lock lock(records_mutex_);
    longest_warp_ = statistics_.longest_warp = std::max(statistics_.longest_warp, most);
    if (total <= statistics_.longest_block) return;
    longest_block_ = statistics_.longest_block = total;
    statistics_.longest_block_index = block.index();
  }

  /// A kernel that prints runs on one thread.
  void on_unsupported_format(const sim::Context& context, const sim::Op& op,
                             std::string_view conversion) override {
    unsupported_formats.try_emplace(context.line_of(op), conversion);
  }

  std::map<int, std::string> unsupported_formats;  ///< By line.

 private:
  LaunchStatistics& statistics_;
  std::mutex records_mutex_;
  // Copies of the records, which most blocks can read without the mutex.
  std::atomic<uint64_t> longest_warp_ = 0;
  std::atomic<uint64_t> longest_block_ = 0;
};

/// Passes accesses on for as long as the runtime can afford to track them.
class AffordableAccesses final : public sim::Observer {
 public:
  AffordableAccesses(Footprints& footprints, TrackingBudget& budget)
      : footprints_(footprints), budget_(budget) {}

  void on_memory_access(const sim::Context& context, const sim::Op& op,
                        const sim::MemoryAccess& group) override {
    if (group.space == ptx::Space::global && can_afford())
      footprints_.on_memory_access(context, op, group);
  }
  void on_texture_read(const sim::Context& context, const sim::Op& op,
                       const arch::WarpAccess& access) override {
    if (can_afford()) footprints_.on_texture_read(context, op, access);
  }

  bool is_complete = true;

 private:
  bool can_afford() {
    constexpr uint64_t cost_of_an_access = 10;
    return is_complete = is_complete && budget_.spend(cost_of_an_access);
  }

  Footprints& footprints_;
  TrackingBudget& budget_;
};

/// One launch as it runs. Its first blocks run one by one while their accesses are tracked, and the
/// rest run on all cores if tracking the whole grid would take too long.
class Emulation {
 public:
  Emulation(Runtime& runtime, PendingLaunch& pending, Underway& work)
      : runtime_(runtime), pending_(pending), kernel_(*pending.kernel), work_(work) {}

  LaunchStatistics run(uint64_t grid_barrier, bool counts_traffic) && {
    prepare(grid_barrier, counts_traffic);
    try {
      if (!runtime_.tracking.is_used_up()) run_tracked_blocks();
      if (next_block_ < launch_.grid.volume()) run_blocks(nullptr);
      if (observer_.first) report_fault(*observer_.first);
    } catch (const Fault& fault) {
      runtime_.set_fault(error_for(fault.finding().kind));
      report_fault(fault.finding());
    } catch (const Error& problem) {
      throw Error(about_launch(problem.message()));
    }
    work_.footprints = footprints_.take();
    note_arrays();
    runtime_.polled_flags.add(polls_);
    hand_over_text();
    return statistics_;
  }

 private:
  Message about_launch(const Message& message) const {
    return compose("{} {}", work_.doer.launch_lead(), message);
  }

  void prepare(uint64_t grid_barrier, bool counts_traffic) {
    const uint64_t budget = runtime_.order.instruction_budget;
    runtime_.modules.refresh_constants(kernel_);
    launch_ = kernel_.launch;
    launch_.grid = pending_.shape.grid;
    launch_.block = pending_.shape.block;
    launch_.dynamic_shared_bytes = pending_.shape.shared_bytes;
    launch_.generation = runtime_.gpu.generation;
    launch_.renews_budget = budget == 0;
    launch_.instruction_budget =
        budget == 0 ? times_the_usual_budget * sim::budget_for_warps(launch_.warp_count()) : budget;
    launch_.counts_traffic = counts_traffic;
    launch_.sm_count = runtime_.gpu.sms;
    launch_.printf_buffer_bytes = runtime_.limit(cudaLimitPrintfFifoSize);
    launch_.heap = pending_.heap;
    launch_.grid_barrier = grid_barrier;
    if (launch_.program->uses_textures) launch_.textures = runtime_.textures;
    for (size_t i = 0; i < pending_.parameters.size(); ++i)
      std::ranges::copy(pending_.parameters[i],
                        launch_.parameters.begin() + launch_.program->parameters[i].offset);
  }

  void run_tracked_blocks() {
    AffordableAccesses tracked(footprints_, runtime_.tracking);
    run_blocks(&tracked);
    is_fully_tracked_ = tracked.is_complete && next_block_ == launch_.grid.volume();
    runtime_.tracking.spend(statistics_.counters.instructions);
  }

  void run_blocks(AffordableAccesses* tracked) {
    const uint64_t blocks = launch_.grid.volume();
    sim::ObserverList& observers = runtime_.device.observers() = {};
    observers.add(observer_);
    if (tracked != nullptr) observers.add(*tracked);
    if (launch_.program->blocks_communicate) observers.add(polls_);
    sim::GridRunner runner(launch_, runtime_.device,
                           tracked != nullptr ? sim::BlockOrder::one_by_one : sim::BlockOrder::any);
    const auto can_track_all = [&] {
      // Each instruction of a tracked block may also be an access.
      const double expected = 2.0 * static_cast<double>(runner.counters().instructions) *
                              static_cast<double>(blocks) / static_cast<double>(next_block_);
      return runtime_.tracking.has_room_for(expected);
    };
    try {
      do {
        const uint64_t left = blocks - next_block_;
        const uint64_t count =
            tracked == nullptr || launch_.is_cooperative() ? left : std::min(left, next_block_ + 1);
        runner.run(count, [first = next_block_](uint64_t i) { return first + i; }, {});
        next_block_ += count;
      } while (next_block_ < blocks && can_track_all());
    } catch (...) {
      collect(runner);
      throw;
    }
    collect(runner);
  }

  void collect(const sim::GridRunner& runner) {
    statistics_.counters += runner.counters();
    printed_ += runner.printed().substr(0, *launch_.printf_buffer_bytes - printed_.size());
    const std::vector<uint8_t> uses = runner.buffer_use().by_buffer;
    for (size_t buffer = uses.size(); buffer-- > 0;) buffers_.note(buffer, uses[buffer]);
  }

  void note_arrays() {
    if (!is_fully_tracked_ && !runtime_.has_faulted()) runtime_.note_untracked(work_.doer);
    for (uint32_t buffer = 0; buffer < buffers_.by_buffer.size(); ++buffer) {
      const uint8_t use = buffers_.by_buffer[buffer];
      LiveAllocation* const array =
          use == 0
              ? nullptr
              : runtime_.allocations.near(sim::region_address(sim::first_live_region + buffer));
      if (array == nullptr) continue;
      const bool is_input = (use & sim::BufferUse::read) != 0;
      if (is_input) statistics_.inputs.push_back(array);
      if ((use & sim::BufferUse::written) == 0) continue;
      statistics_.overwrites_inputs = statistics_.overwrites_inputs || is_input;
      ++array->version;
      // Any of its bytes may have been written now, so none can be reported as unset.
      if (!is_fully_tracked_) array->written = nullptr;
      pending_.shape.outputs.push_back(
          array->kind == Allocations::Kind::registered ? array->device_address : array->address);
    }
  }

  void hand_over_text() {
    if (printed_.size() == launch_.printf_buffer_bytes) {
      runtime_.journal.note(
          tr("A launch of {} printed more than its buffer of {} holds, and the rest was lost. "
             "cudaDeviceSetLimit(cudaLimitPrintfFifoSize, bytes) enlarges the buffer.",
             kernel_.name, bytes_text(static_cast<double>(printed_.size()))));
    }
    for (const auto& [line, conversion] : observer_.unsupported_formats) {
      runtime_.journal.warn(
          FindingKind::api_error,
          about_launch(tr(
              "Line {}: printf in a kernel does not support {}. A GPU prints it as it is written, "
              "or prints wrong values. For a size_t, use %llu and cast the value to unsigned long "
              "long; for a precision, write the number into the format.",
              line, conversion)),
          {{kernel_.file, line}, work_.doer.where}, work_.doer.launch);
    }
    runtime_.print_later(work_.doer, std::move(printed_));
  }

  void report_fault(const Finding& fault) {
    if (pending_.has_fault_reported) return;
    ProgramFinding found{fault, {}, work_.doer.launch};
    found.finding.message = about_launch(fault.message);
    if (!runtime_.has_faulted() && !runtime_.order.checks)
      found.finding.message +=
          " " + tr("A GPU may not notice so small an overrun, and here the access was left out.");
    for (const int line : kernel_.is_of_library ? std::vector<int>() : fault.lines)
      found.places.push_back({kernel_.file, line});
    found.places.push_back(work_.doer.where);
    if (const LiveAllocation* const stray = runtime_.allocations.near(observer_.address))
      found.places.push_back(stray->freed_at.value_or(stray->where));
    runtime_.has_faulted() ? runtime_.journal.report_fault(std::move(found))
                           : runtime_.journal.report(std::move(found));
  }

  Runtime& runtime_;
  PendingLaunch& pending_;
  LiveKernel& kernel_;
  Underway& work_;
  sim::DeviceLaunch launch_;
  LaunchStatistics statistics_;
  LaunchObserver observer_{statistics_};
  PollObserver polls_{runtime_.allocations, work_.doer, runtime_.streams.has_several()};
  Footprints footprints_{
      runtime_.allocations, kernel_.is_of_library ? "" : kernel_.file,
      [](const LiveAllocation& allocation) { return allocation.kind != Allocations::Kind::heap; }};
  uint64_t next_block_ = 0;
  bool is_fully_tracked_ = false;
  sim::BufferUse buffers_;
  std::string printed_;
};

}  // namespace

LaunchStatistics emulate(Runtime& runtime, PendingLaunch& pending, Underway& work,
                         uint64_t grid_barrier, bool counts_traffic) {
  return Emulation(runtime, pending, work).run(grid_barrier, counts_traffic);
}

}  // namespace warpscope::runtime
