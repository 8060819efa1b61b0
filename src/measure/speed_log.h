#pragma once

#include <optional>
#include <vector>

#include "measure/speed.h"

namespace warpscope {

/// The same for kernels that work out the same thing.
std::string task_of(const Launch& launch);

/// Whether two launches of one task do the same work, so that one of them can be called the faster.
bool solves_same_problem(const Launch& a, const Launch& b);

/// One launch that was tried.
struct SpeedEntry {
  std::shared_ptr<const Launch> asked;
  std::string task;  ///< launches with the same one share a chart
  bool on_gpu = false;
  std::optional<Speed> speed;  ///< its launch is smaller than `asked` where the size was lowered
  std::shared_ptr<const Prediction> prediction;  ///< if a view has asked for it
  bool is_recorded_for_other_source = false;
  std::vector<double> rates;      ///< the latest measurements' figures, oldest first
  double since = 0;               ///< seconds
  std::optional<double> gesture;  ///< the same for all that one drag passes
  bool was_tried = false;         ///< before, and stayed in the log
};

/// The launches that were tried, the current one last.
class SpeedLog {
 public:
  /// Makes `entry` current. One that was only dragged past, or has no figure, makes way.
  void begin(SpeedEntry entry);
  void add(const Speed& speed);
  void add(std::shared_ptr<const Prediction> prediction);

  const std::vector<SpeedEntry>& entries() const { return entries_; }

 private:
  std::vector<SpeedEntry> entries_;
};

}  // namespace warpscope
