#pragma once

#include <optional>
#include <string>

#include "kernels/launch_config.h"
#include "launch/launch.h"
#include "launch/timing.h"
#include "model/origin.h"
#include "model/prediction.h"

/// The `measure` library finds out how fast a launch is. A *speed* is one launch's runtime with its
/// *origin*: measured on this machine's GPU, taken from a *recording* of another GPU, or predicted
/// by the model. A *trial* is one launch that was tried among many, and a *sweep* is a table of
/// trials along some *axes*, such as the block's sides.
namespace warpscope {

/// How fast a GPU ran one launch, or is predicted to.
struct Speed {
  Origin origin;
  std::shared_ptr<const Launch> launch;
  Timing timing;
  double peak_gflops = 0;
  double peak_gb_per_s = 0;
  std::optional<double> largest_error;           ///< Set if the result was verified.
  std::shared_ptr<const Prediction> prediction;  ///< Set if the speed is predicted.

  bool is_predicted() const { return prediction != nullptr; }

  /// The rate is in GFLOPS, or in GB/s for a kernel whose job is to move data. It is 0 if the
  /// launch's workload is unknown.
  double gflops() const { return launch->work.flops / timing.median_ms / 1e6; }
  double gb_per_s() const { return launch->work.bytes / timing.median_ms / 1e6; }
  double rate() const { return launch->work.flops > 0 ? gflops() : gb_per_s(); }
  /// A number that is larger for a faster launch, even if there is no rate.
  double pace() const { return rate() > 0 ? rate() : 1 / timing.median_ms; }
  /// The number that is shown: the rate, or the runtime in milliseconds if there is no rate.
  double figure() const { return rate() > 0 ? rate() : timing.median_ms; }
  double peak() const { return launch->work.flops > 0 ? peak_gflops : peak_gb_per_s; }
};

Speed speed_of(const std::shared_ptr<const Prediction>& prediction);

/// The speed's figure, with ≈ in front if it is predicted.
Message figure_text(const Speed& speed);
std::string speed_unit_of(const Speed& speed);
/// The speed's figure with its unit.
Message speed_text(const Speed& speed);
/// The figures between which nine in ten such predictions lie, the lower first.
std::pair<double, double> band_of(const Speed& speed);
/// Says where `speeds`, which are all of one GPU, come from. The longest wording comes first.
std::vector<Message> origins_of(const std::vector<const Speed*>& speeds);

/// Gives the prediction for a launch, or fails.
using Predict = std::function<std::shared_ptr<const Prediction>(const LaunchConfig&)>;

/// "GFLOPS" or "GB/s"
inline std::string rate_unit(const Launch& launch) {
  return launch.work.bytes > 0 ? "GB/s" : "GFLOPS";
}

}  // namespace warpscope
