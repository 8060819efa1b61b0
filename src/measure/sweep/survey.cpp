#include "measure/sweep/survey.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "analysis/check/rehearsal.h"
#include "analysis/emulation.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "launch/not_carried.h"
#include "measure/gpu_run.h"
#include "measure/guarded_run.h"
#include "platform/system.h"
#include "sim/grid.h"

namespace warpscope {
namespace {

using Modelling = SurveyOptions::Modelling;

/// The launch itself if that is quick to emulate; else the same code on a few blocks, with edges.
std::shared_ptr<const ResolvedLaunch> quick_case(
    const std::shared_ptr<const ResolvedLaunch>& resolved, const Facts& facts) {
  constexpr double quick_instructions = 4e6;
  const auto& coverage = resolved->extras.coverage;
  if (!coverage || facts.instructions * static_cast<double>(coverage->rows * coverage->columns) <=
                       quick_instructions * warp_size)
    return resolved;
  LaunchConfig small = resolved->config;
  const auto shorten = [](uint32_t& side, uint64_t most) { side = std::min<uint64_t>(side, most); };
  shorten(small.size.m, 2 * coverage->block_rows() + 1);
  shorten(small.size.n, 2 * coverage->block_columns() + 1);
  shorten(small.size.k, 67);
  small.grid.reset();
  for (const Option& option : resolved->kernel().options)
    small.defines.push_back(fmt::format("{}={}", option.name, resolved->names.at(option.name)));
  return resolve(small);
}

Verdict verify_in_emulator(Compiler& compiler,
                           const std::shared_ptr<const ResolvedLaunch>& resolved,
                           const std::stop_token& stop) {
  const auto arrays = make_arrays(*resolved, stop);
  LoadedLaunch loaded =
      load_launch(*resolved, *compiler.build(*resolved, Output::machine_code, stop), &arrays);
  sim::GridRunner(*loaded.launch, loaded.device,
                  has_independent_blocks(*resolved) ? sim::BlockOrder::independent
                                                    : sim::BlockOrder::one_by_one)
      .run(resolved->grid.volume(), [](uint64_t block) { return block; }, stop);
  const Verification verification =
      verify(*resolved, {arrays.begin(), arrays.end()}, {.effort = quick_effort}, stop);
  return {verification.passed, verification.complaint, resolved->extras.size};
}

/// A mistake that belongs to one launch is noted there, and the others go on.
void attempt(Trial& trial, const std::function<void()>& work) {
  try {
    work();
  } catch (const NotCarried& missing) {
    trial.is_not_carried = true;
    trial.why_not_predicted = missing.message();
  } catch (const Error& problem) {
    trial.problem = message_of(problem);
  }
}

void count_and_verify(Compiler& compiler, const SurveyOptions& options, Trial& trial,
                      const std::stop_token& stop) {
  try {
    trial.facts = count_facts(compiler, trial.launch, stop);
  } catch (const Error&) {
    if (!options.device) throw;  // a GPU runs instructions that the emulator lacks
  }
  if (!options.device && trial.launch->extras.reference)
    trial.verdict = verify_in_emulator(compiler, quick_case(trial.launch, *trial.facts), stop);
}

void work_on_cpu(Compiler& compiler, LaunchConfig launch, const SurveyOptions& options,
                 Trial& trial, const std::stop_token& stop) {
  if (options.device) launch.gpu = options.device->profile;
  const auto resolved = trial.launch = resolve(launch);
  if (!options.device) {
    trial.speed = recorded_speed(options.recordings, resolved);
    trial.is_recorded_for_other_source =
        !trial.speed && is_recorded_for_other_source(options.recordings, resolved);
  }
  if (resolved->extras.is_cublas) return;
  if (options.device) compiler.build(*resolved, Output::machine_code, stop);
  if (options.device && options.gpu_also_draws && !resolved->module.is_trusted)
    rehearse(compiler, resolved, stop);
  if (options.modelling == Modelling::all) count_and_verify(compiler, options, trial, stop);
  const bool lacks_speed = !options.device && !trial.speed && options.predicts_speeds;
  if (options.modelling < (lacks_speed ? Modelling::for_lack_of_a_speed : Modelling::always))
    return;
  try {
    trial.prediction =
        std::make_shared<const Prediction>(predict(compiler, resolved, std::nullopt, stop));
    if (lacks_speed) trial.speed = speed_of(trial.prediction);
  } catch (const NotCarried&) {
    throw;
  } catch (const Error& problem) {
    trial.why_not_predicted = message_of(problem);
  }
}

class Bench {
 public:
  Bench(Gpus& gpus, Compiler& compiler, const SurveyOptions& options)
      : gpus_(gpus),
        options_(options),
        run_(gpus, compiler, *options.device),
        probe_(gpus, compiler, *options.device) {}

  void measure(Trial& trial, const std::stop_token& stop) {
    const LaunchConfig& launch = trial.launch->config;
    const std::scoped_lock turn(gpus_.turn());
    std::optional<Verification> verification;
    if (launch.kernel->is_trusted()) {
      refuse_long_launch(launch, stop);
      run_.load(launch, stop);
      verification = run_.run({.effort = quick_effort}, stop).verification;
      trial.speed = run_.measure(options_.seconds_a_launch, stop);
    } else {
      const GuardedResult result =
          run_guarded(gpus_, *options_.device, trial.launch,
                      {.measuring_seconds = options_.seconds_a_launch}, stop);
      verification = result.outcome.verification;
      trial.speed = result.speed;
    }
    if (!verification) return;
    trial.verdict = {verification->passed, verification->complaint, launch.size};
    trial.speed->largest_error = verification->largest_error;
  }

 private:
  void refuse_long_launch(const LaunchConfig& launch, const std::stop_token& stop) {
    constexpr double longest_ms = 1000;  // a desktop's watchdog allows two seconds or more
    if (launch.kernel->is_cublas || (!options_.gpu_also_draws && !options_.device->has_watchdog))
      return;
    if (affordable_size(probe_, launch, longest_ms, stop) != launch.size)
      fail("This launch would hold the GPU for more than a second. Use a smaller timed size.");
  }

  Gpus& gpus_;
  const SurveyOptions& options_;
  GpuRun run_;
  GpuRun probe_;
};

}  // namespace

void survey(Gpus& gpus, Compiler& compiler, std::span<const LaunchConfig> launches,
            const SurveyOptions& options, const std::function<void(size_t, Trial)>& report,
            const std::stop_token& stop) {
  constexpr size_t batch = 64;  // well within what the builder remembers
  std::optional<Bench> bench;
  if (options.device) bench.emplace(gpus, compiler, options);
  std::mutex reporting;
  const auto hand_in = [&](size_t index, Trial trial) {
    if (!trial.problem.empty() || (trial.verdict && !trial.verdict->passed)) trial.speed.reset();
    const std::scoped_lock lock(reporting);
    report(index, std::move(trial));
  };
  for (size_t first = 0; first < launches.size(); first += batch) {
    std::vector<Trial> trials(std::min(batch, launches.size() - first));
    // All compiling comes first, so that no core is busy while the GPU is timed.
    parallel_for(trials.size(), core_count(), [&](uint64_t i, int) {
      check_cancelled(stop);
      Trial& trial = trials[i];
      attempt(trial, [&] { work_on_cpu(compiler, launches[first + i], options, trial, stop); });
      if (!bench || !trial.problem.empty()) hand_in(first + i, trial);
    });
    for (size_t i = 0; bench && i < trials.size(); ++i) {
      if (!trials[i].problem.empty()) continue;
      attempt(trials[i], [&] { bench->measure(trials[i], stop); });
      hand_in(first + i, trials[i]);
    }
  }
}

std::vector<Message> origins_of(std::span<const std::shared_ptr<const Trial>> trials) {
  std::vector<const Speed*> speeds;
  for (const auto& trial : trials) {
    if (trial && trial->speed) speeds.push_back(&*trial->speed);
  }
  return origins_of(speeds);
}

Message explain_difference(const Trial& one, const std::string& name, const Trial& other,
                           const std::string& other_name) {
  if (!one.speed || !other.speed) return {};
  const double ratio = one.speed->pace() / other.speed->pace();
  if (ratio < 1) return explain_difference(other, other_name, one, name);
  Message speeds =
      one.speed->is_predicted() || other.speed->is_predicted()
          ? tr("{} should be about {}× as fast as {}.", name, rounded(ratio), other_name)
          : tr("{} is {}× as fast as {}.", name, rounded(ratio), other_name);
  // The times of different sizes say nothing of their rates.
  if (!one.prediction || !other.prediction || one.launch->extras.size != other.launch->extras.size)
    return speeds;
  if (one.prediction->ms > noticeable_factor * other.prediction->ms)
    return speeds + " " + tr("The model expects the opposite, and cannot say why.");
  return speeds + " " + what_changed(*one.prediction, name, *other.prediction, other_name);
}

}  // namespace warpscope
