#pragma once

#include <optional>

#include "launch/memory.h"

namespace warpscope {

/// A kernel's parameter with its value, which is an array or the bytes of a number or structure.
struct Argument {
  std::string name;
  std::optional<ArraySpec> array;
  bool is_texture = false;
  std::vector<uint8_t> value;
  uint64_t offset = 0;               ///< The pointer is this many bytes into the array.
  std::vector<std::string> members;  ///< See Allocation::members.

  bool operator==(const Argument&) const = default;
};

/// Gives each array an allocation of its own, in order. `output` is the index of an argument.
std::pair<std::vector<Parameter>, std::vector<Allocation>> lay_out(
    const std::vector<Argument>& arguments, std::optional<size_t> output);

}  // namespace warpscope
