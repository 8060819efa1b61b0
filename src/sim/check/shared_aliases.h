#pragma once

#include <optional>
#include <vector>

#include "sim/check/violation.h"
#include "sim/ops/access.h"

namespace warpscope::sim {

/// All `extern __shared__` arrays start at the same byte. That is a mistake where a value is
/// written under one name, overwritten under another that never read it, and then read under the
/// first.
class SharedAliases {
 public:
  /// `launch` must outlive this object.
  explicit SharedAliases(const DeviceLaunch& launch);

  bool has_several_names() const { return has_several_names_; }
  void start_block();
  /// See PerBlockState.
  void switch_block(size_t slot) { per_block_.switch_to(slot, bytes_); }
  /// Checks an access. The function fills in the thread of `mark`, and the caller the parties'
  /// blocks.
  std::optional<Violation> note(const Context& context, const Op& op, const MemoryAccess& access,
                                Mark mark);

 private:
  struct Write {
    uint32_t array = 0;  ///< The array's number; 0 for none.
    Mark mark;
  };
  struct Byte {
    Write last;
    Write lost;
    bool is_read_as_other = false;
  };

  const DeviceLaunch& launch_;
  bool has_several_names_;
  std::vector<Byte> bytes_;
  PerBlockState<std::vector<Byte>> per_block_;
};

}  // namespace warpscope::sim
