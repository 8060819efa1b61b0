// What each part of the results depends on, and how it is worked out.

#include <variant>
#include "analysis/emulation.h"
#include "session/session.h"

namespace warpscope {
namespace {

/// The block's trace comes first, for work on the whole grid would take every core from it.
constexpr double seconds_for_the_trace = 0.5;

using LaunchPointer = std::shared_ptr<const Launch>;
using GpuOrder = std::optional<GpuWork::Order>;

/// The kernel whose loads are counted for comparison, on the same data; null for none.
LaunchPointer rival_of(KernelLibrary& kernels, const LaunchConfig& config) {
  const auto& rival = config.kernel->rival;
  if (!rival) return nullptr;
  return resolve({.kernel = kernels.find(rival->kernel),
                  .size = config.size,
                  .block = rival->block.value_or(config.block),
                  .gpu = config.gpu});
}

/// A fault in `work` that rests on a guess comes out as a question.
template <class Work>
auto doubting(Compiler& compiler, const LaunchConfig& config, const std::stop_token& stop,
              Work work) {
  try {
    return work();
  } catch (const Fault& fault) {
    throw Fault(with_any_doubt(compiler, resolve(config), fault.finding(), stop));
  }
}

ScheduledLaunch modelled_schedule(Compiler& compiler, const LaunchConfig& config,
                                  std::optional<int> registers, const Predict& predict,
                                  const std::stop_token& stop) {
  const LaunchPointer launch = resolve(config);
  const Residency residency = occupancy_on_card(compiler, launch, registers, stop);
  residency.check_fit();
  std::optional<double> milliseconds;
  try {
    milliseconds = predict(config)->ms;
  } catch (const Error&) {
    milliseconds.reset();  // the order of the blocks can do without it
  }
  return {launch, Schedule::model(*launch, residency.occupancy.blocks, milliseconds)};
}

}  // namespace

Recordings Session::recordings() const {
  return recordings_of(scene().config.gpu, resources_.recordings_after(scene().recordings));
}

bool Session::measures_schedule() const {
  return results_.is_measured && results_.device->profile.sms == scene().config.gpu.sms &&
         !scene().registers;
}

GpuOrder Session::gpu_order(const LaunchConfig& config) const {
  if (!results_.device) return std::nullopt;
  NeedSet parts = config.size == scene().config.size ? needs_outcome : needs_nothing;
  if (results_.is_measured && config.size == scene().timed_config().size)
    parts |= needs_speed | needs_transfer | (measures_schedule() ? needs_schedule : needs_nothing);
  const bool rehearses =
      options_.is_live && !config.kernel->is_trusted() && risked_ != scene().config;
  GpuWork::Order order{*results_.device, config, rehearses, {parts & needs_}};
  order.config.gpu = order.device.profile;
  return order;
}

void Session::add_emulator_queries() {
  const double patience = options_.is_live ? seconds_for_the_trace : 0;

  using Block = std::pair<LaunchConfig, BlockRequest>;
  add<Block, BlockAnalysis>({
      .need = needs_analysis,
      .part = &Results::analysis,
      .key =
          [this] {
            return Block(scene().config, {results_.launch->grid.nearest(scene().block),
                                          scene().as_written, scene().order});
          },
      .work =
          [this](const Block& key, const auto& running) {
            const auto& [config, request] = key;
            const LaunchPointer rival = rival_of(resources_.kernels(), config);
            return shared(analyse_block(resources_.compiler(), resolve(config), request,
                                        rival.get(), running.stop));
          },
      .bytes_to_keep = 160 << 20,
      .bytes_of = [](const BlockAnalysis& analysis) { return analysis.trace.memory_bytes(); },
  });

  using Followed = std::pair<LaunchConfig, Dim3>;
  add<Followed, DataFlow>({
      .need = needs_flow,
      .part = &Results::flow,
      .key =
          [this] { return Followed(scene().config, results_.launch->grid.nearest(scene().block)); },
      .work =
          [this](const Followed& key, const auto& running) {
            return shared(
                follow_flow(resources_.compiler(), resolve(key.first), key.second, running.stop));
          },
      .after = needs_analysis,
      .patience = patience,
  });

  using Run = std::tuple<LaunchConfig, GpuOrder, Uncompared<bool>>;
  add<Run, Outcome>({
      .need = needs_outcome,
      .part = &Results::outcome,
      .key = [this] { return Run(scene().config, gpu_order(scene().config), {is_playing_}); },
      .work =
          [this](const Run& key, const Running<Outcome>& running) {
            const auto& [config, on_gpu, is_paced] = key;
            if (on_gpu) return shared(gpu_.outcome(*on_gpu, running.stop));
            const EmulationOptions how{.most_instructions = instructions_for_a_picture,
                                       .least_seconds = is_paced.value ? 1.5 : 0,
                                       .show_progress = options_.is_live ? running.show : nullptr,
                                       .listener = options_.listener};
            return doubting(resources_.compiler(), config, running.stop, [&] {
              return shared(emulate(resources_.compiler(), resolve(config), how, running.stop));
            });
          },
      .after = needs_analysis,
      .patience = patience,
  });

  add<LaunchConfig, CheckResult>({
      .need = needs_check,
      .part = &Results::check_result,
      .key = [this] { return scene().config; },
      .work =
          [this](const LaunchConfig& config, const auto& running) {
            const CheckOptions how{.most_instructions = instructions_for_a_quick_check,
                                   .listener = options_.listener};
            return shared(check(resources_.compiler(), resolve(config), how, running.stop));
          },
      .after = needs_analysis,
      .patience = patience,
  });

  add<Question, Answer>({
      .need = needs_analysis,
      .part = &Results::answer,
      .key = [this] { return question_; },
      .work =
          [](const Question& asked, const auto& running) {
            return shared(
                answer(*asked.analysis.value, asked.location, asked.position.value, running.stop));
          },
  });

  using WarpAt = std::tuple<std::shared_ptr<const BlockAnalysis>, uint32_t, uint64_t>;
  add<WarpAt, TensorStep>({
      .need = needs_tensor_step,
      .part = &Results::tensor_step,
      .key = [this]() -> std::optional<WarpAt> {
        if (!results_.analysis.is_current) return std::nullopt;
        const auto& analysis = results_.analysis.value;
        return WarpAt(analysis, scene().thread_number() / warp_size,
                      position_of(scene(), analysis->trace));
      },
      .work =
          [](const WarpAt& key, const auto& running) {
            const auto& [analysis, warp, position] = key;
            return find_tensor_step(analysis, warp, position, running.stop);
          },
  });

  // Just after the later of the selected finding's accesses.
  using Search =
      std::tuple<std::shared_ptr<const BlockAnalysis>, std::shared_ptr<const CheckResult>, size_t>;
  add<Search, uint64_t>({
      .need = needs_analysis,
      .part = &Results::finding_position,
      .key = [this]() -> std::optional<Search> {
        if (results_.report() == nullptr || !results_.analysis.is_current) return std::nullopt;
        return Search(results_.analysis.value, results_.check_result.value, *scene().finding);
      },
      .work =
          [](const Search& key, const auto& running) {
            const auto& [analysis, check_result, finding] = key;
            uint64_t position = 0;
            for (const InvolvedThread& involved : check_result->reports[finding].involved_threads) {
              if (involved.block == analysis->request.block)
                position = std::max(position, position_of(involved, analysis->trace, running.stop));
            }
            return shared(position);
          },
  });
}

void Session::add_timed_queries() {
  using OnCard = std::pair<LaunchConfig, std::optional<int>>;
  add<OnCard, Residency>({
      .need = needs_residency,
      .part = &Results::residency,
      .key = [this] { return OnCard(scene().timed_config(), scene().registers); },
      .work =
          [this](const OnCard& key, const auto& running) {
            return shared(
                residency_of(resources_.compiler(), resolve(key.first), key.second, running.stop));
          },
  });

  using Blocks = std::tuple<OnCard, GpuOrder, Recordings>;
  add<Blocks, ScheduledLaunch>({
      .need = needs_schedule,
      .part = &Results::schedule,
      .key =
          [this] {
            const LaunchConfig timed = scene().timed_config();
            return Blocks({timed, scene().registers},
                          measures_schedule() ? gpu_order(timed) : std::nullopt, recordings());
          },
      .work =
          [this](const Blocks& key, const auto& running) {
            const auto& [on_card, on_gpu, all] = key;
            if (on_gpu) return shared(gpu_.schedule(*on_gpu, running.stop));
            const auto& [config, registers] = on_card;
            const LaunchPointer launch = resolve(config);
            if (auto recorded = registers ? std::nullopt : recorded_schedule(all, launch))
              return shared(ScheduledLaunch{launch, std::move(*recorded)});
            return shared(modelled_schedule(resources_.compiler(), config, registers,
                                            predictor_.with(registers, running.stop),
                                            running.stop));
          },
      .after = needs_residency,
  });

  using Timed = std::tuple<OnCard, GpuOrder, Recordings>;
  const auto timed_key = [this] {
    LaunchConfig timed = scene().timed_config();
    timed.gpu = results_.timed_launch->gpu;
    if (results_.is_measured) return Timed({timed, std::nullopt}, gpu_order(timed), {});
    return Timed({timed, scene().registers}, std::nullopt, recordings());
  };
  add<Timed, Transfer>({
      .need = needs_transfer,
      .part = &Results::transfer,
      .key = timed_key,
      .work =
          [this](const Timed& key, const auto& running) {
            const auto& [on_card, on_gpu, all] = key;
            if (on_gpu) return shared(gpu_.transfer(*on_gpu, running.stop));
            if (auto recorded = recorded_transfer(all, resolve(on_card.first)))
              return shared(std::move(*recorded));
            return shared(
                predict_transfer(on_card.first, predictor_.with(on_card.second, running.stop)));
          },
  });

  add<Timed, Speed>({
      .need = needs_speed,
      .part = &Results::speed,
      .key = timed_key,
      .work = [this](const Timed& key,
                     const Running<Speed>& running) -> std::shared_ptr<const Speed> {
        const auto& [on_card, on_gpu, all] = key;
        if (on_gpu) return shared(gpu_.speed(*on_gpu, running));
        if (recorded_speed(all, resolve(on_card.first))) return nullptr;  // it is in the log
        return doubting(resources_.compiler(), on_card.first, running.stop, [&] {
          return shared(speed_of(predictor_.of(on_card.first, on_card.second, running.stop)));
        });
      },
      .on_new_key =
          [this](Results& results) {
            const auto& launch = results.timed_launch;
            const bool on_gpu = results.is_measured;
            // Without a window nothing is dragged past, however quickly the scenes follow each
            // other.
            results.speeds.begin(
                {.asked = launch,
                 .task = task_of(*scene().config.kernel),
                 .on_gpu = on_gpu,
                 .speed = on_gpu ? std::nullopt : recorded_speed(recordings(), launch),
                 .is_recorded_for_other_source = is_recorded_for_other_source(recordings(), launch),
                 .since =
                     options_.is_live ? clock_.seconds() : static_cast<double>(++speeds_asked_),
                 .gesture = gesture_});
          },
      .on_value = [](Results& results, const Speed& speed) { results.speeds.add(speed); },
  });

  add<OnCard, Prediction>({
      .need = needs_prediction,
      .part = &Results::prediction,
      .key = [this] { return OnCard(scene().timed_config(), scene().registers); },
      .work =
          [this](const OnCard& key, const auto& running) {
            return doubting(resources_.compiler(), key.first, running.stop,
                            [&] { return predictor_.of(key.first, key.second, running.stop); });
          },
      .on_value =
          [this](Results& results, const Prediction& prediction) {
            if ((needs_ & needs_speed) != 0) results.speeds.add(shared(prediction));
          },
  });

  add<std::monostate, CpuSpeed>({
      .need = needs_cpu,
      .part = &Results::cpu,
      .key = [] { return std::monostate(); },
      .work = [](std::monostate, const auto& running) { return shared(measure_cpu(running.stop)); },
      // It would be unfair to time the CPU while it is busy with the first pictures.
      .after = needs_analysis | needs_outcome | needs_residency | needs_schedule | needs_prediction,
  });
}

void Session::add_sweep_queries() {
  const auto survey_options = [this] {
    return SurveyOptions{.device = results_.is_measured ? results_.device : std::nullopt,
                         .recordings = recordings(),
                         .gpu_also_draws = options_.is_live};
  };

  // Choosing another of a sweep's own launches does not start it again.
  using Axes = Uncompared<std::pair<LaunchConfig, std::vector<SweepAxis>>>;
  using Table = std::tuple<SweepChoice::Over, LaunchConfig, SurveyOptions, Axes>;
  add<Table, Sweep>({
      .need = needs_sweep,
      .part = &Results::sweep,
      .key =
          [this, survey_options, last = std::optional<Table>()]() mutable {
            const LaunchConfig timed = scene().timed_config();
            const auto key_along = [&](const std::vector<SweepAxis>& axes) {
              return Table(scene().sweep.over, first_launch(timed, axes), survey_options(),
                           Axes{{timed, axes}});
            };
            if (!last || std::get<LaunchConfig>(*last).kernel != timed.kernel ||
                key_along(std::get<Axes>(*last).value.second) != last)
              last = key_along(usual_axes(timed, scene().sweep.over));
            return last;
          },
      .work =
          [this](const Table& key, const Running<Sweep>& running) {
            const auto& [timed, axes] = std::get<Axes>(key).value;
            return shared(sweeps_.sweep(timed, axes, std::get<SurveyOptions>(key), running));
          },
  });

  using Rungs = std::tuple<Size, arch::GpuProfile, SurveyOptions, Uncompared<LaunchConfig>>;
  add<Rungs, LaunchComparison>({
      .need = needs_ladder,
      .part = &Results::ladder,
      .key =
          [this, survey_options] {
            const LaunchConfig timed = scene().timed_config();
            return Rungs(timed.size, timed.gpu, survey_options(), {timed});
          },
      .work =
          [this](const Rungs& key, const Running<LaunchComparison>& running) {
            const auto& [size, card, options, like] = key;
            return shared(sweeps_.ladder(like.value, options, running));
          },
  });

  using Points = std::pair<LaunchConfig, SurveyOptions>;
  add<Points, Roofline>({
      .need = needs_roofline,
      .part = &Results::roofline,
      .key = [this, survey_options] { return Points(scene().timed_config(), survey_options()); },
      .work =
          [this](const Points& key, const Running<Roofline>& running) {
            return shared(sweeps_.roofline(key.first, key.second, running));
          },
  });

  using Cards = std::tuple<Recordings, LaunchConfig, SweepChoice::Over, bool>;
  add<Cards, CardComparison>({
      .need = needs_recordings,
      .part = &Results::cards,
      .key =
          [this] {
            return Cards(resources_.recordings_after(scene().recordings), scene().timed_config(),
                         scene().sweep.over, results_.is_measured);
          },
      .work =
          [this](const Cards& key, const auto& running) {
            const auto& [all, timed, over, is_measured] = key;
            return shared(compare_cards(
                all, timed, over,
                is_measured ? Predict() : predictor_.with(std::nullopt, running.stop)));
          },
  });
}

}  // namespace warpscope
