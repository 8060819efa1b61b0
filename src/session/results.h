#pragma once

#include "analysis/check/check.h"
#include "analysis/flow/data_flow.h"
#include "analysis/inspection.h"
#include "analysis/tensor_step.h"
#include "base/message.h"
#include "measure/cpu_product.h"
#include "measure/speed_log.h"
#include "measure/sweep/cards.h"
#include "measure/sweep/ladder.h"
#include "measure/transfer.h"
#include "model/residency.h"
#include "model/schedule.h"
#include "scene/scene.h"
#include "session/latest.h"

namespace warpscope {

/// All that the views draw from. Copies are cheap, and stay as they are.
struct Results {
  Scene scene;  ///< for its selection; the views take the launch from `launch`
  std::shared_ptr<const Launch> launch;
  std::shared_ptr<const Launch> timed_launch;
  std::optional<Gpu> device;  ///< the GPU that runs it
  bool is_measured = false;   ///< that GPU is the chosen card, and so gives the speeds
  std::string compiler_version;
  bool is_live = false;             ///< a window is being drawn meanwhile
  bool is_of_earlier_text = false;  ///< the editor has a newer one, which has not compiled yet
  Message texture_route;            ///< how the result reached the screen

  Latest<BlockAnalysis> analysis;
  std::shared_ptr<const sim::Moment> moment;  ///< these four are of `analysis`
  std::shared_ptr<const Inspection> inspection;
  Latest<Answer> answer;
  Latest<uint64_t> finding_position;
  Latest<DataFlow> flow;
  Latest<TensorStep> tensor_step;

  Latest<Outcome> outcome;
  Latest<CheckResult> check_result;

  Latest<Speed> speed;  ///< measured or predicted; null where it is recorded
  Latest<Prediction> prediction;
  SpeedLog speeds;
  Latest<CpuSpeed> cpu;

  Latest<Residency> residency;
  Latest<ScheduledLaunch> schedule;
  Latest<Transfer> transfer;

  Latest<Sweep> sweep;
  Latest<LaunchComparison> ladder;
  Latest<Roofline> roofline;
  Latest<CardComparison> cards;

  /// Of each part that is needed.
  std::vector<std::pair<Needs, PartState>> states;

  /// Whether the flow may take the place of the tiles.
  bool may_show_flow() const {
    const bool is_linear = launch->block.y == 1 && launch->sides().size() <= 1;
    return scene.detail == Detail::flow || (scene.detail == Detail::automatic && is_linear);
  }
  /// Whether the fragments take the place of the tiles.
  bool shows_fragments() const {
    return scene.detail == Detail::automatic && analysis.value && analysis.value->has_tensor_code();
  }
  /// The finding that is selected; null for none.
  const Report* report() const {
    const bool exists = check_result.is_current && scene.finding &&
                        *scene.finding < check_result.value->reports.size();
    return exists ? &check_result.value->reports[*scene.finding] : nullptr;
  }
  /// The first that one of `parts` has; empty for none.
  Problem problem_among(NeedSet parts) const {
    for (const auto& [part, state] : states) {
      if ((parts & part) != 0 && !state.problem.empty()) return state.problem;
    }
    return {};
  }
  /// From the GPU, by its rehearsal.
  bool is_held_back() const {
    return std::ranges::any_of(states,
                               [](const auto& entry) { return entry.second.problem.is_held_back; });
  }
};

}  // namespace warpscope
