#pragma once

#include <functional>

#include "base/message.h"
#include "sim/check/checker.h"

namespace warpscope {

/// The race conditions that one bug causes, and what to change.
struct RaceBug {
  sim::Mistake example;  ///< its further lines are those of the others
  Message advice;
  bool is_between_iterations = false;  ///< only the barrier at the end of a loop is missing
};

struct RaceSetting {
  std::string_view source;
  sim::SeenLines seen;
  bool is_cooperative = false;
  bool is_of_library = false;  ///< the user's code is a functor, which cannot hold a barrier
  /// The same for all addresses in one array.
  std::function<uint64_t(const sim::Mistake&)> array_of;
};

/// Groups the pairs of lines that race by the change that cures them. No advice puts a barrier
/// where only some threads would reach it.
std::vector<RaceBug> find_race_bugs(const std::vector<sim::Mistake>& races,
                                    const RaceSetting& setting);

/// Whether one of its two lines has the comment "warpscope: intended race", at its end or alone on
/// the line above.
bool is_intended(const sim::Mistake& race, std::string_view source);

/// "line 3", or "lines 3, 5 and 8"
Message lines_text(const std::set<int>& lines);

}  // namespace warpscope
