#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/dim3.h"
#include "base/message.h"

namespace warpscope {

/// Which parts of a file's launch were made up, being neither stated by it nor given by the user.
struct Guesswork {
  // Each counts for as long as the launch still has this value.
  std::optional<Dim3> grid;
  std::optional<Dim3> block;
  std::optional<uint32_t> shared_bytes;
  std::set<size_t> sizes;  ///< parameters: an array's length, or a number or structure itself
  std::set<size_t> data;   ///< arrays whose content was
  std::set<size_t> pointer_holders;        ///< those of them that should have pointers
  std::vector<std::string> unset_symbols;  ///< the host code would have set these
  bool is_scaled = false;
  std::vector<Message> notes;  ///< sentences on what was scaled or left out

  bool has_guessed_launch() const {
    return grid || block || shared_bytes || !sizes.empty() || !unset_symbols.empty();
  }
  bool operator==(const Guesswork&) const = default;
};

/// What a file's host code allows its launch.
struct HostLimits {
  std::optional<uint32_t> stated_shared_bytes;  ///< in the file's own <<<…>>>
  std::optional<double> shared_opt_in;
  std::optional<double> stack_bytes;

  bool operator==(const HostLimits&) const = default;
};

}  // namespace warpscope
