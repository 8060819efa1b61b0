#pragma once

#include <algorithm>
#include <optional>
#include <variant>

#include "arch/location.h"
#include "base/dim3.h"
#include "base/message.h"

namespace warpscope {

struct GoTo {
  uint64_t position;  ///< in the block's trace
};
/// A link to another value of one of the scene's options.
struct SetOption {
  std::string_view key;
  std::string value;
};
struct UseBlock {
  Dim3 block;
};
struct UseKernel {
  std::string name;
};
struct UseSweepCell {
  size_t place;
};
struct ToggleBarrier {
  int line;
};
struct ToggleBreakpoint {
  int line;
};
struct ShowFinding {
  size_t index;  ///< in the check's list
};
struct ShowLaunch {
  size_t index;  ///< in the program's run
  std::optional<size_t> finding;
};
using Action = std::variant<std::monostate, GoTo, SetOption, UseBlock, UseKernel, UseSweepCell,
                            ToggleBarrier, ToggleBreakpoint, ShowFinding, ShowLaunch>;

/// What a place in a figure stands for. Pointing lights up each part that is set, in every view. A
/// click selects them, and carries out the action.
struct Hover {
  Message tooltip;
  std::optional<Dim3> block;
  std::optional<Dim3> thread;
  std::optional<int> line;
  std::optional<arch::Location> location;
  std::optional<int> bank;
  std::optional<int> sm;
  std::optional<uint32_t> flow_value;
  Action action;
};

inline SetOption go_to_time(double share) {
  return {"launch_time", fmt::to_string(std::clamp(share, 0.0, 1.0))};
}

}  // namespace warpscope
