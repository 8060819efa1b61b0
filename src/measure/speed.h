#pragma once

#include <optional>
#include <string>

#include "kernels/launch_config.h"
#include "launch/launch.h"
#include "launch/timing.h"
#include "model/origin.h"
#include "model/prediction.h"

namespace warpscope {

/// How fast a GPU ran one launch, or is predicted to.
struct Speed {
  Origin origin;
  std::shared_ptr<const Launch> launch;
  Timing timing;
  double peak_gflops = 0;
  double peak_gb_per_s = 0;
  std::optional<double> largest_error;           ///< of the result, where it was verified
  std::shared_ptr<const Prediction> prediction;  ///< behind a modelled one

  bool is_predicted() const { return prediction != nullptr; }

  /// A kernel that is about moving data is rated in GB/s, and one without a manifest in neither.
  double gflops() const { return launch->work.flops / timing.median_ms / 1e6; }
  double gb_per_s() const { return launch->work.bytes / timing.median_ms / 1e6; }
  double rate() const { return launch->work.flops > 0 ? gflops() : gb_per_s(); }
  /// Larger for a faster launch, also where there is no rate.
  double pace() const { return rate() > 0 ? rate() : 1 / timing.median_ms; }
  /// What is shown: its rate, or its milliseconds where it has none.
  double figure() const { return rate() > 0 ? rate() : timing.median_ms; }
  double peak() const { return launch->work.flops > 0 ? peak_gflops : peak_gb_per_s; }
};

Speed speed_of(const std::shared_ptr<const Prediction>& prediction);

/// Its figure, with ≈ before a predicted one.
Message figure_text(const Speed& speed);
std::string speed_unit_of(const Speed& speed);
/// Its figure and its unit.
Message speed_text(const Speed& speed);
/// The figures between which nine in ten such predictions lie, the lower first.
std::pair<double, double> band_of(const Speed& speed);
/// Where `speeds` come from, which are of one card. The longest wording comes first.
std::vector<Message> origins_of(const std::vector<const Speed*>& speeds);

/// Gives the prediction for a launch, or fails.
using Predict = std::function<std::shared_ptr<const Prediction>(const LaunchConfig&)>;

/// "GFLOPS" or "GB/s"
inline std::string rate_unit(const Launch& launch) {
  return launch.work.bytes > 0 ? "GB/s" : "GFLOPS";
}

}  // namespace warpscope
