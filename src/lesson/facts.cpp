#include "lesson/facts.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "platform/system.h"
#include "views/topics/summing_error.h"

namespace warpscope {
namespace {

using Basis = Reading::Basis;
using Form = LessonFact::Form;
using arch::GpuProfile;
using sim::Channel;
using sim::Counters;

double ratio(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

Reading reading_of(double value, const Origin& origin, const std::string& unit = {}) {
  constexpr std::array bases{Basis::measured, Basis::recorded, Basis::modelled};
  return {value, bases[static_cast<size_t>(origin.source)], origin.device, unit};
}

// Each makes a row of the table from a function of one part of the results.

template <class Get>
constexpr LessonFact named(std::string_view name, Get /*get*/) {
  return {name, needs_nothing, Form::count, [](const Results& results) {
            return std::optional(Reading{.name = Get()(*results.launch)});
          }};
}

template <class Get>
constexpr LessonFact of_launch(std::string_view name, Get /*get*/) {
  return {
      name, needs_nothing, Form::count, [](const Results& results) {
        return std::optional(Reading{static_cast<double>(Get()(*results.launch, results.scene))});
      }};
}

template <class Get>
constexpr LessonFact of_card(std::string_view name, Form form, Get /*get*/) {
  return {name, needs_nothing, form, [](const Results& results) -> std::optional<Reading> {
            const auto value = static_cast<double>(Get()(results.launch->gpu));
            if (value <= 0) return std::nullopt;
            return Reading{value, Basis::data_sheet};
          }};
}

template <class Get>
constexpr LessonFact of_residency(std::string_view name, Form form, Get /*get*/) {
  return {name, needs_residency, form, [](const Results& results) -> std::optional<Reading> {
            const Residency* const residency = results.residency.current();
            if (residency == nullptr) return std::nullopt;
            return Reading{static_cast<double>(Get()(*residency)), Basis::modelled,
                           residency->launch->gpu.card};
          }};
}

template <class Get>
constexpr LessonFact of_block(std::string_view name, Form form, Get /*get*/) {
  return {name, needs_analysis, form, [](const Results& results) -> std::optional<Reading> {
            const BlockAnalysis* const analysis = results.analysis.current();
            if (analysis == nullptr) return std::nullopt;
            return Reading{static_cast<double>(Get()(analysis->trace.total())), Basis::modelled,
                           analysis->launch->gpu.card};
          }};
}

template <class Get>
constexpr LessonFact of_result(std::string_view name, Get /*get*/) {
  return {name, needs_outcome, Form::rounded, [](const Results& results) -> std::optional<Reading> {
            const Outcome* const outcome = results.outcome.current();
            if (outcome == nullptr || !outcome->is_finished() || !outcome->output())
              return std::nullopt;
            return Reading{Get()(*outcome), Basis::computed, outcome->device};
          }};
}

template <class Get>
constexpr LessonFact of_speed(std::string_view name, Form form, Get /*get*/) {
  return {name, needs_speed, form, [](const Results& results) -> std::optional<Reading> {
            const std::vector<SpeedEntry>& entries = results.speeds.entries();
            if (entries.empty() || !entries.back().speed) return std::nullopt;
            return Get()(*entries.back().speed);
          }};
}

template <class Get>
constexpr LessonFact of_transfer(std::string_view name, Form form, Get /*get*/) {
  return {name, needs_transfer, form, [](const Results& results) -> std::optional<Reading> {
            const Transfer* const transfer = results.transfer.current();
            if (transfer == nullptr) return std::nullopt;
            return reading_of(Get()(transfer->times), transfer->origin);
          }};
}

template <class Get>
constexpr LessonFact of_longest_sum(std::string_view name, Form form, Get /*get*/) {
  return {name, needs_nothing, form, [](const Results&) {
            return std::optional(
                Reading{static_cast<double>(Get()(summing_errors().back())), Basis::computed});
          }};
}

std::optional<Reading> cpu_gflops(const Results& results) {
  if (!results.cpu.value) return std::nullopt;
  return Reading{results.cpu.value->best().gflops(),
                 results.cpu.value->was_busy ? Basis::measured_while_busy : Basis::measured,
                 cpu_name()};
}

double kernel_ms(const TransferTimes& times) { return times.pinned[launch_step].device.length(); }

// clang-format off
constexpr std::array facts{
    named("card", [](const Launch& launch) { return launch.gpu.card; }),
    named("size", [](const Launch& launch) { return launch.size_text(); }),
    named("block", [](const Launch& launch) { return extent_text(launch.block); }),
    named("grid", [](const Launch& launch) { return extent_text(launch.grid); }),
    of_launch("threads", [](const Launch& launch, const Scene&) { return launch.block.volume(); }),
    of_launch("blocks", [](const Launch& launch, const Scene&) { return launch.grid.volume(); }),
    of_launch("all_threads", [](const Launch& launch, const Scene&) { return launch.grid.volume() * launch.block.volume(); }),
    of_launch("warps", [](const Launch& launch, const Scene&) { return ceil_div(launch.block.volume(), warp_size); }),
    of_launch("idle_lanes", [](const Launch& launch, const Scene&) { return round_up(launch.block.volume(), warp_size) - launch.block.volume(); }),
    of_launch("block_width", [](const Launch& launch, const Scene&) { return launch.block.x; }),
    of_launch("thread_x", [](const Launch& launch, const Scene& scene) { return launch.block.nearest(scene.thread).x; }),
    of_launch("thread_y", [](const Launch& launch, const Scene& scene) { return launch.block.nearest(scene.thread).y; }),
    of_launch("thread_number", [](const Launch&, const Scene& scene) { return scene.thread_number(); }),

    of_card("sms", Form::count, [](const GpuProfile& gpu) { return gpu.sms; }),
    of_card("lanes", Form::count, [](const GpuProfile& gpu) { return gpu.generation.fp32_lanes; }),
    of_card("all_lanes", Form::count, [](const GpuProfile& gpu) { return gpu.sms * gpu.generation.fp32_lanes; }),
    of_card("most_threads", Form::count, [](const GpuProfile& gpu) { return gpu.generation.threads_per_block; }),
    of_card("warps_per_sm", Form::count, [](const GpuProfile& gpu) { return gpu.generation.warps_per_sm; }),
    of_card("registers_per_sm", Form::count, [](const GpuProfile& gpu) { return gpu.generation.registers_per_sm; }),
    of_card("shared_kb_per_sm", Form::count, [](const GpuProfile& gpu) { return gpu.generation.shared_kb_per_sm; }),
    of_card("peak_gflops", Form::rounded, [](const GpuProfile& gpu) { return gpu.peak_gflops(); }),
    of_card("memory_gb_per_s", Form::rounded, [](const GpuProfile& gpu) { return gpu.dram_gb_per_s; }),
    of_card("link_gb_per_s", Form::rounded, [](const GpuProfile& gpu) { return gpu.link_gb_per_s; }),

    of_residency("blocks_per_sm", Form::count, [](const Residency& on) { return on.occupancy.blocks; }),
    of_residency("blocks_at_once", Form::count, [](const Residency& on) { return on.occupancy.blocks * on.launch->gpu.sms; }),
    of_residency("timed_blocks", Form::count, [](const Residency& on) { return on.launch->grid.volume(); }),
    of_residency("occupancy", Form::percent, [](const Residency& on) { return on.occupancy.share; }),
    of_residency("registers", Form::count, [](const Residency& on) { return on.demand.registers; }),
    of_residency("scheduler_warps", Form::count, [](const Residency& on) { return on.scheduler().warps; }),
    of_residency("scheduler_busy", Form::percent, [](const Residency& on) { return on.scheduler().busy_share(); }),

    of_block("instructions", Form::count, [](const Counters& all) { return all.instructions; }),
    of_block("active_lanes", Form::rounded, [](const Counters& all) { return ratio(all.active_lanes, all.instructions); }),
    of_block("loads_per_result", Form::rounded, [](const Counters& all) { return ratio(all[Channel::global_load].bytes + all[Channel::texture].bytes, all[Channel::global_store].bytes); }),
    of_block("sectors_per_load", Form::rounded, [](const Counters& all) { return ratio(all[Channel::global_load].cost, all[Channel::global_load].requests); }),
    of_block("sectors_per_store", Form::rounded, [](const Counters& all) { return ratio(all[Channel::global_store].cost, all[Channel::global_store].requests); }),
    of_block("global_atomics", Form::count, [](const Counters& all) { return all[Channel::global_atomic].lanes; }),
    of_block("shared_atomics", Form::count, [](const Counters& all) { return all[Channel::shared_atomic].lanes; }),
    of_block("conflicts", Form::count, [](const Counters& all) { return all.shared().excess; }),
    of_block("global_bytes", Form::count, [](const Counters& all) { return all.global().bytes; }),
    of_block("shared_bytes", Form::count, [](const Counters& all) { return all.shared().bytes; }),
    of_block("local_bytes", Form::count, [](const Counters& all) { return all[Channel::local].bytes; }),
    of_block("constant_bytes", Form::count, [](const Counters& all) { return all[Channel::constant].bytes; }),
    of_block("texture_bytes", Form::count, [](const Counters& all) { return all[Channel::texture].bytes; }),

    of_result("first_result", [](const Outcome& run) { return run.output()->at(0); }),
    of_result("largest_error", [](const Outcome& run) { return run.verification ? run.verification->largest_error : NAN; }),

    of_speed("speed", Form::rounded, [](const Speed& run) { return reading_of(run.rate(), run.origin, rate_unit(*run.launch)); }),
    of_speed("milliseconds", Form::rounded, [](const Speed& run) { return reading_of(run.timing.median_ms, run.origin); }),
    of_speed("share_of_peak", Form::percent, [](const Speed& run) { return reading_of(run.rate() / run.peak(), run.origin); }),

    of_transfer("launch_us", Form::rounded, [](const TransferTimes& times) { return 1e3 * times.pinned[launch_step].host.length(); }),
    of_transfer("kernel_ms", Form::rounded, [](const TransferTimes& times) { return kernel_ms(times); }),
    of_transfer("kernel_share", Form::percent, [](const TransferTimes& times) { return kernel_ms(times) / milliseconds_with_copies(times.pageable); }),
    of_transfer("with_copies_ms", Form::rounded, [](const TransferTimes& times) { return milliseconds_with_copies(times.pageable); }),
    of_transfer("with_pinned_copies_ms", Form::rounded, [](const TransferTimes& times) { return milliseconds_with_copies(times.pinned); }),
    LessonFact{"cpu_gflops", needs_transfer, Form::rounded, cpu_gflops},

    of_launch("terms", [](const Launch&, const Scene&) { return summing_errors().back().terms; }),
    of_longest_sum("float_digits", Form::count, [](const SummingError& sum) { return right_digits(sum.in_float); }),
    of_longest_sum("double_digits", Form::count, [](const SummingError& sum) { return right_digits(sum.in_double); }),
};
// clang-format on

}  // namespace

std::span<const LessonFact> lesson_facts() { return facts; }

bool is_awaited(const Results& results, NeedSet needs) {
  const Outcome* const outcome = results.outcome.current();
  if ((needs & needs_outcome) != 0 && outcome != nullptr && !outcome->is_finished())
    return results.outcome.problem.empty();
  if ((needs & needs_transfer) != 0) needs |= needs_cpu;
  return std::ranges::any_of(results.states, [&](const auto& entry) {
    return (needs & entry.first) != 0 && entry.second.is_awaited();
  });
}

}  // namespace warpscope
