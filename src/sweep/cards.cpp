#include "sweep/cards.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace warpscope {

CardComparison compare_cards(const Recordings& recordings, const LaunchConfig& base,
                             SweepChoice::Over over, const Predict& predict) {
  using Over = SweepChoice::Over;
  const SweepGrid grid(base, usual_axes(base, over == Over::all_blocks ? Over::blocks : over));
  CardComparison comparison;
  std::vector<std::shared_ptr<const Launch>> plans;
  std::vector<const LaunchConfig*> configs;
  for (size_t i = 0; i < grid.places.size(); ++i) {
    if (grid.varies("y") && grid.launches[i].block.x != grid.launches[i].block.y) continue;
    try {
      plans.push_back(resolve(grid.launches[i]));
      configs.push_back(&grid.launches[i]);
    } catch (const Error&) {
      continue;  // No recording has an illegal launch.
    }
    comparison.labels.push_back(grid.places[i].label);
  }
  std::optional<size_t> own;
  for (const auto& recording : recordings) {
    for (const auto find : {&Recording::speed_of, &Recording::outdated_speed_of}) {
      CardComparison::Card card{
          recording->device, recording->date, find != &Recording::speed_of, {}};
      for (const auto& launch : plans) card.speeds.push_back((*recording.*find)(launch));
      if (std::ranges::none_of(card.speeds, [](const auto& speed) { return speed.has_value(); }))
        continue;
      if (!own && !card.is_of_other_source && is_of_card(*recording, base.gpu))
        own = comparison.cards.size();
      comparison.cards.push_back(std::move(card));
      break;
    }
  }
  if (!predict) return comparison;
  if (!own)
    comparison.cards.insert(comparison.cards.begin(),
                            {base.gpu.card, {}, false, {plans.size(), std::nullopt}});
  auto& speeds = comparison.cards[own.value_or(0)].speeds;
  for (size_t i = 0; i < plans.size(); ++i) {
    try {
      if (!speeds[i]) speeds[i] = speed_of(predict(*configs[i]));
    } catch (const Error&) {
      continue;  // For example, the block does not fit.
    }
  }
  if (std::ranges::none_of(speeds, [](const auto& speed) { return speed.has_value(); }))
    comparison.cards.erase(comparison.cards.begin());
  return comparison;
}

}  // namespace warpscope
