#pragma once

#include "sim/context.h"

namespace warpscope::sim {

/// The lanes that have come to a collective, of those that `lane`'s mask names.
inline LaneMask members(const Context& context, const Op& op, int lane) {
  return context.participants & static_cast<LaneMask>(context.value(op.source[0], lane));
}

struct ShuffleSource {
  int lane;
  bool is_in_range;  ///< If this is false, the lane gets its own value.
};
ShuffleSource shuffle_source(const Context& context, const Op& op, int lane);

}  // namespace warpscope::sim
