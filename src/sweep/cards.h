#pragma once

#include "sweep/sweep.h"

namespace warpscope {

/// The same launches on several cards.
struct CardComparison {
  struct Card {
    std::string device;
    std::string date;
    bool is_of_other_source = false;
    std::vector<std::optional<Speed>> speeds;  ///< by label
  };
  std::vector<std::string> labels;  ///< as the sweep has them
  std::vector<Card> cards;          ///< those that have any of the launches
};

/// Along the sweep of `base`; of a table of blocks, along its diagonal. Where its own card has no
/// recording, `predict` stands in, if there is one.
CardComparison compare_cards(const Recordings& recordings, const LaunchConfig& base,
                             SweepChoice::Over over, const Predict& predict = {});

}  // namespace warpscope
