#pragma once

#include <deque>

#include "base/progress.h"
#include "resources/resources.h"
#include "session/query.h"

namespace warpscope {

/// What the queries do that try many launches. It remembers the latest trials. Each of the three
/// may run beside the others.
class SweepRunner {
 public:
  SweepRunner(Resources& resources, bool is_live, ProgressListener listener)
      : resources_(resources), is_live_(is_live), listener_(std::move(listener)) {}

  Sweep sweep(const LaunchConfig& timed, const std::vector<SweepAxis>& axes, SurveyOptions options,
              const Running<Sweep>& running);
  LaunchComparison ladder(LaunchConfig like, SurveyOptions options,
                          const Running<LaunchComparison>& running);
  Roofline roofline(const LaunchConfig& timed, SurveyOptions options,
                    const Running<Roofline>& running);
  void forget_trials();

 private:
  using Trials = std::vector<std::shared_ptr<const Trial>>;
  struct Remembered {
    LaunchConfig launch;
    SurveyOptions options;
    std::shared_ptr<const Trial> trial;
  };

  void find_roofs(Roofline& roofline, const SurveyOptions& options, const std::stop_token& stop);
  /// Tries the launches that it does not remember. `show` gets all trials so far, now and then.
  Trials fill(const std::vector<LaunchConfig>& launches, const SurveyOptions& options,
              const std::function<void(const Trials&)>& show, const std::stop_token& stop);

  Resources& resources_;
  bool is_live_;
  ProgressListener listener_;
  std::optional<std::pair<Gpu, Roofs>> measured_roofs_;  ///< only roofline() uses it
  std::mutex mutex_;
  std::deque<Remembered> remembered_;
};

}  // namespace warpscope
