#pragma once

#include <functional>

#include "kernels/launch_config.h"

namespace warpscope {

/// How the output of one launch of a sweep compares with that of the original launch.
struct OutputMatch {
  enum class Kind : uint8_t { same, different, not_compared };

  Kind kind = Kind::not_compared;
  Message detail;  ///< The first difference, or why nothing was compared.
  Dim3 original_block;
};

/// Returns the launch with which a sweep around `base` compares its outputs. A built-in kernel
/// needs none, because it always has a reference.
std::optional<LaunchConfig> original_launch_of(LaunchConfig base);

/// What the original launch of a sweep leaves in its arrays.
///
/// A user's kernel often works with only one shape of block, and a launch that does too little is
/// the fastest of all. Where there is no reference result, this output stands in for one. It need
/// not be right itself, so a launch can only be said to match it or to differ from it.
class OriginalOutput {
 public:
  /// Runs a whole launch, in the emulator or on a GPU, and returns its arrays or throws an Error.
  using Run = std::function<Arrays(const std::shared_ptr<const Launch>&)>;

  /// Runs `original`. If that faults, or changes clearly fewer elements than the file's own launch,
  /// the file's own launch takes its place.
  OriginalOutput(const LaunchConfig& original, const Run& run, const std::stop_token& stop);

  /// Says why the output of `launch` cannot be compared. It is nothing if it can.
  std::optional<OutputMatch> refusal_for(const Launch& launch) const;
  OutputMatch not_compared(Message reason) const;
  /// Compares `arrays`, which `launch` has produced, with the original output.
  OutputMatch compare(const Launch& launch, const Arrays& arrays,
                      const std::stop_token& stop) const;

 private:
  /// The message is empty if the two arrays agree.
  Message first_difference(size_t allocation, const Array& actual) const;
  /// A reduction leaves one partial sum for each block, so only their total can be compared.
  bool has_same_total(size_t allocation, const Launch& launch, const Array& actual,
                      const std::stop_token& stop) const;

  Dim3 block_;
  Message problem_;  ///< Says why there is no output.
  std::shared_ptr<const Launch> launch_;
  Arrays arrays_;
  /// The largest rounding error that a sum of the launch's inputs can have, in any order.
  double long_sum_error_ = 0;
};

}  // namespace warpscope
