#pragma once

#include "sim/context.h"
#include "sim/group.h"

namespace warpscope::sim {

class Block;

/// A lane whose address is outside its array, or misaligned.
struct BadAccess {
  const Group& group;
  int lane;
  uint64_t begin;  ///< of what it may touch, as the group's low words count
  uint64_t end;
  bool is_outside;
};

/// Hears of a run's blocks, instructions and accesses, and of all that orders them. Each call comes
/// just before the deed.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void starts(const Block& /*block*/) {}
  /// Not of a block that has faulted.
  virtual void ends(const Block& /*block*/) {}
  /// Lanes access global or shared memory, within bounds.
  virtual void accesses(const Context& /*context*/, const Op& /*op*/, const Group& /*group*/) {}
  virtual void accesses_local(const Context& /*context*/, const Op& /*op*/,
                              const Group& /*group*/) {}
  virtual void reads_texture(const Context& /*context*/, const Op& /*op*/,
                             const arch::WarpAccess& /*access*/) {}
  /// Returns true to let the run go on without the group's bad lanes.
  virtual bool forgives(const Context& /*context*/, const Op& /*op*/, const BadAccess& /*bad*/) {
    return false;
  }
  /// A lane stops the kernel.
  virtual void faults(const Context& /*context*/, const Op& /*op*/, int /*lane*/) {}
  /// Whether executes() is called, which slows a run down.
  virtual bool hears_instructions() const { return false; }
  /// `lanes` come to any instruction, and its guard lets `taken` through.
  virtual void executes(const Context& /*context*/, const Op& /*op*/, LaneMask /*lanes*/,
                        LaneMask /*taken*/) {}
  /// A lane's printf takes `bytes` of its local memory as a value.
  virtual void prints(const Context& /*context*/, const Op& /*op*/, int /*lane*/,
                      uint32_t /*offset*/, uint32_t /*bytes*/) {}
  /// A lane's printf has a conversion, such as "%zu", that printf on a GPU does not support.
  virtual void on_unsupported_format(const Context& /*context*/, const Op& /*op*/,
                                     std::string_view /*conversion*/) {}
  /// Lanes pass a fence, or commit or await their asynchronous copies.
  virtual void orders(const Context& /*context*/, const Op& /*op*/, LaneMask /*lanes*/) {}
  /// Lanes pass a __syncwarp, shuffle or vote, together with Context::participants.
  virtual void met(const Context& /*context*/, const Op& /*op*/, LaneMask /*lanes*/) {}
  /// Lanes come to a barrier.
  virtual void arrived(const Context& /*context*/, const Op& /*op*/, LaneMask /*lanes*/) {}
  /// Barrier `number` is complete; the paths that wait for it still stand there.
  virtual void opens(const Block& /*block*/, uint32_t /*number*/, bool /*is_for_all*/) {}
};

/// The handler of instructions that only order accesses.
inline void tell_observer(Context& context, const Op& op, LaneMask lanes) {
  if (Observer* const observer = context.outputs.observer) observer->orders(context, op, lanes);
}

}  // namespace warpscope::sim
