#pragma once

#include <unordered_map>
#include <vector>

#include "sim/context.h"

namespace warpscope {

/// Tracks dependencies through a block's registers and local memory. For each register and local
/// word of each thread, it holds the set of FlowValues from which the content was computed.
class Dependencies {
 public:
  /// A handle to a set of values. The handle 0 is the empty set.
  using Set = uint32_t;

  explicit Dependencies(uint32_t warps) : warps_(warps) {}

  static Set only(uint32_t value) { return value + 1; }
  /// Returns the only member of a set, or nothing if the set is empty or a union.
  static std::optional<uint32_t> member_of(Set set);
  Set united(Set a, Set b);
  /// Returns up to `most` distinct members of a set.
  std::vector<uint32_t> members(Set set, size_t most) const;
  size_t unions() const { return unions_.size(); }

  Set& of(const sim::Context& context, sim::Ref ref, int lane);
  Set& of_local(const sim::Context& context, uint32_t offset, int lane);
  /// Assigns `set` to a register, and to every register that holds a copy of the same value.
  void replace_with_copies(const sim::Context& context, sim::Ref ref, int lane, Set set);
  /// Propagates the sets from an instruction's sources to its destinations, and through calls and
  /// returns. The caller handles accesses to memory.
  void follow(const sim::Context& context, const sim::Op& op, LaneMask lanes);

 private:
  using Rows = std::vector<std::array<Set, warp_size>>;
  struct OfWarp {
    Rows registers;
    Rows predicates;
    std::unordered_map<uint32_t, Set> local;
  };

  void copy_local(const sim::Context& context, LaneMask lanes, uint32_t from, uint32_t to,
                  uint64_t bytes);
  void call(const sim::Context& context, const sim::Op& op, int lane);
  void leave(const sim::Context& context, LaneMask lanes);

  std::vector<OfWarp> warps_;
  std::vector<std::pair<Set, Set>> unions_;
  Set of_constant_ = 0;
};

}  // namespace warpscope
