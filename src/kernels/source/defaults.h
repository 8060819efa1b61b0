#pragma once

#include "base/dim3.h"
#include "data/array.h"
#include "kernels/source/host_values.h"
#include "kernels/source/kernels.h"
#include "launch/guesswork.h"

namespace warpscope::source {

/// A kernel's parameter as the compiler sees it, and what the user gave for it.
struct Slot {
  std::string name;
  bool is_array = false;
  std::optional<ElementType> type;  ///< of a number, or of the numbers in an array
  uint64_t bytes = 0;               ///< of the value, or of an array's element
  bool is_const = false;
  bool holds_pointer = false;
  bool is_given = false;
  std::optional<double> given_number;
  Shape given_shape;
};

struct LaunchChoice {
  std::optional<Dim3> grid;
  std::optional<Dim3> block;
  std::optional<uint32_t> shared_bytes;
  bool may_scale = true;  ///< sizes may be scaled down, or rounded up to whole blocks
};

struct Defaults {
  Dim3 grid;
  Dim3 block;
  uint32_t shared_bytes = 0;
  std::vector<std::string> arguments;  ///< as --arg takes them
  Guesswork guesswork;
  HostLimits limits;
};

/// A launch and arguments that fit each other and what is given: the host code's where they can be
/// worked out, with large sizes scaled down, and otherwise guessed from the kernel's names.
Defaults defaults_for(const Unit& unit, const Kernel& kernel, const std::vector<Slot>& slots,
                      const LaunchChoice& given, const TypeSizes& types = {});

}  // namespace warpscope::source
