#pragma once

#include <array>
#include <vector>

#include "base/error.h"

namespace warpscope {

enum class FindingKind : uint8_t {
  race,
  out_of_bounds,
  misaligned,
  uninitialized_read,
  inactive_lane,
  shared_alias,
  barrier_divergence,
  hang,
  launch_limit,
  assertion,
  trap,
  stack,
  host_pointer,
  device_pointer,
  copy_direction,
  copy_size,
  use_after_free,
  missing_sync,
  stream_race,
  memset_value,
  api_error,
  grid_too_small,
  not_finite,
  leak,
  stale_error
};

/// Returns the kind's name. The English text is also its name in JSON.
inline Message name_of(FindingKind kind) {
  constexpr std::array names{phrase("race"),
                             phrase("out-of-bounds"),
                             phrase("misaligned"),
                             phrase("uninitialized-read"),
                             phrase("inactive-lane"),
                             phrase("shared-alias"),
                             phrase("barrier-divergence"),
                             phrase("hang"),
                             phrase("launch-limit"),
                             phrase("assertion"),
                             phrase("trap"),
                             phrase("stack"),
                             phrase("host-pointer"),
                             phrase("device-pointer"),
                             phrase("copy-direction"),
                             phrase("copy-size"),
                             phrase("use-after-free"),
                             phrase("missing-sync"),
                             phrase("stream-race"),
                             phrase("memset-value"),
                             phrase("api-error"),
                             phrase("grid-too-small"),
                             phrase("not-finite"),
                             phrase("leak"),
                             phrase("stale-error")};
  return names[static_cast<size_t>(kind)];
}

/// A bug in a kernel or in a program's use of CUDA, with the source lines involved and a message
/// that explains it to the user.
struct Finding {
  FindingKind kind{};
  std::vector<int> lines;
  Message message;
  /// Whether the finding depends on a size or on data that warpscope guessed.
  bool guessed = false;
};

/// The exception for a finding that stops the kernel.
class Fault : public Error {
 public:
  explicit Fault(Finding finding) : Error(finding.message), finding_(std::move(finding)) {}
  const Finding& finding() const { return finding_; }

 private:
  Finding finding_;
};

}  // namespace warpscope
