#pragma once

#include <functional>
#include <span>

#include "base/message.h"
#include "kernels/launch_config.h"
#include "launch/gpu.h"
#include "measure/recording.h"
#include "sweep/columns.h"
#include "sweep/original_output.h"

namespace warpscope {

struct Verdict {
  bool passed = true;
  Message complaint;
  Size size;  ///< the emulator verifies a smaller case where the whole would be slow
};

/// What came of one launch among many.
struct Trial {
  std::shared_ptr<const Launch> launch;  ///< null for a launch that is not legal
  Message problem;                       ///< why it did not run
  std::optional<Residency> residency;    ///< Each SweepColumn is read from this.
  std::optional<Verdict> verdict;
  std::optional<OutputMatch> match;  ///< in a sweep, where there is no reference for a verdict
  std::optional<Speed> speed;        ///< never of a wrong result
  std::shared_ptr<const Prediction> prediction;
  Message why_not_predicted;
  bool is_recorded_for_other_source = false;
  /// A live page lacks its code, as `why_not_predicted` says. A recording may still give its speed.
  bool is_not_carried = false;
  uint64_t code_hash = 0;  ///< of its PTX; 0 unless its facts were counted

  bool has_match(OutputMatch::Kind kind) const { return match && match->kind == kind; }
  /// Its result fails its reference, or differs from that of the original launch.
  bool is_wrong() const {
    return (verdict && !verdict->passed) || has_match(OutputMatch::Kind::different);
  }
  /// Only such a launch may be called faster than another.
  bool is_ranked() const { return speed && !has_match(OutputMatch::Kind::not_compared); }
  /// Why its result is wrong or was not compared; otherwise empty.
  Message remark_on_result() const;
};

struct SurveyOptions {
  /// When a launch is predicted. With `all`, its facts are counted too, and without a GPU its
  /// result is verified in the emulator.
  enum class Modelling : uint8_t { none, for_lack_of_a_speed, always, all };

  std::optional<Gpu> device;  ///< without one, speeds come from `recordings`, or else the model
  Recordings recordings;
  Modelling modelling = Modelling::all;
  bool predicts_speeds = true;
  double seconds_a_launch = 0.03;
  bool gpu_also_draws = false;  ///< it is then spared long launches, and those that would fault
  /// The output of a launch that has no reference is compared with that of this one.
  std::optional<LaunchConfig> original;
  bool operator==(const SurveyOptions&) const = default;
};

/// Tries each launch, compiling on all cores. `report` gets each one's index and trial, on one
/// thread at a time, and not always in order.
void survey(Gpus& gpus, Compiler& compiler, std::span<const LaunchConfig> launches,
            const SurveyOptions& options, const std::function<void(size_t, Trial)>& report,
            const std::stop_token& stop);

/// Where the speeds of `trials` come from, the longest wording first.
std::vector<Message> origins_of(std::span<const std::shared_ptr<const Trial>> trials);

/// Why the two differ, in a sentence or two, from their speeds and predictions. Empty unless both
/// are ranked.
Message explain_difference(const Trial& one, const std::string& name, const Trial& other,
                           const std::string& other_name);

}  // namespace warpscope
