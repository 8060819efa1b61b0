#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/dim3.h"
#include "base/message.h"

namespace warpscope {

/// The parts of a launch that warpscope has made up, because neither the kernel's file nor the user
/// states them. A finding that depends on one of them is reported as a question.
struct GuessedValues {
  // Each of these three counts as a guess only while the launch still has that value.
  std::optional<Dim3> grid;
  std::optional<Dim3> block;
  std::optional<uint32_t> shared_bytes;
  std::set<size_t> sizes;  ///< The parameters whose value, or whose array's length, is a guess.
  std::set<size_t> data;   ///< The parameters whose array has made-up contents.
  std::set<size_t> pointer_holders;        ///< The made-up arrays that ought to hold pointers.
  std::vector<std::string> unset_symbols;  ///< The variables that the host code would have set.
  bool is_scaled = false;
  std::vector<Message> notes;  ///< Tell the user what was scaled down or left out.

  bool has_guessed_launch() const {
    return grid || block || shared_bytes || !sizes.empty() || !unset_symbols.empty();
  }
  bool operator==(const GuessedValues&) const = default;
};

/// The limits that the host code has set for its launch.
struct HostLimits {
  std::optional<uint32_t> stated_shared_bytes;  ///< The third value in the file's <<<…>>>.
  std::optional<double> shared_opt_in;
  std::optional<double> stack_bytes;

  bool operator==(const HostLimits&) const = default;
};

}  // namespace warpscope
