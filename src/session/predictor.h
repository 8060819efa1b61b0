#pragma once

#include <deque>
#include <mutex>

#include "measure/speed.h"
#include "session/launch_key.h"

namespace warpscope {

/// Makes each prediction once, for all the queries that want it. Any thread may use the predictor.
class Predictor {
 public:
  explicit Predictor(Compiler& compiler) : compiler_(compiler) {}

  std::shared_ptr<const Prediction> of(const LaunchKey& launch, std::optional<int> registers,
                                       const std::stop_token& stop);
  /// The returned function is valid for as long as the predictor lives.
  Predict with(std::optional<int> registers, const std::stop_token& stop) {
    return [=, this](const LaunchConfig& config) {
      return of(LaunchKey(make_launch(config)), registers, stop);
    };
  }

 private:
  struct Entry {
    LaunchKey launch;
    std::optional<int> registers;
    std::mutex at_work;
    std::shared_ptr<const Prediction> prediction;
  };

  std::shared_ptr<Entry> entry_for(const LaunchKey& launch, std::optional<int> registers);

  Compiler& compiler_;
  std::mutex mutex_;
  std::deque<std::shared_ptr<Entry>> entries_;  ///< The newest entry comes first.
};

}  // namespace warpscope
