#pragma once

#include "sim/async.h"
#include "sim/context.h"
#include "sim/memory_access.h"

namespace warpscope::sim {

class Block;

/// A lane whose address is outside its array, or misaligned.
struct BadAccess {
  const MemoryAccess& access;
  int lane;
  uint64_t begin;  ///< The bounds that the access had to keep, counted as its low words are.
  uint64_t end;
  bool is_outside;
};

/// Receives the events of a run: its blocks, instructions and accesses, and all that orders them.
/// The checker, the time model and the runtime's hazard detection are observers. Each hook is
/// called just before its event takes effect.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_block_begin(const Block& /*block*/) {}
  /// Not called for a block that has faulted.
  virtual void on_block_end(const Block& /*block*/) {}
  /// Lanes access global or shared memory, within bounds.
  virtual void on_memory_access(const Context& /*context*/, const Op& /*op*/,
                                const MemoryAccess& /*access*/) {}
  virtual void on_local_access(const Context& /*context*/, const Op& /*op*/,
                               const MemoryAccess& /*access*/) {}
  virtual void on_texture_read(const Context& /*context*/, const Op& /*op*/,
                               const arch::WarpAccess& /*access*/) {}
  /// Returns true to let the run continue without the invalid lanes.
  virtual bool on_bad_access(const Context& /*context*/, const Op& /*op*/,
                             const BadAccess& /*bad*/) {
    return false;
  }
  /// A lane stops the kernel.
  virtual void on_fault(const Context& /*context*/, const Op& /*op*/, int /*lane*/) {}
  /// Whether on_instruction() is called, which slows a run down.
  virtual bool observes_instructions() const { return false; }
  /// `lanes` reach an instruction, and its guard predicate lets `taken` execute it.
  virtual void on_instruction(const Context& /*context*/, const Op& /*op*/, LaneMask /*lanes*/,
                              LaneMask /*taken*/) {}
  /// A lane's printf takes `bytes` of its local memory as a value.
  virtual void on_printf_read(const Context& /*context*/, const Op& /*op*/, int /*lane*/,
                              uint32_t /*offset*/, uint32_t /*bytes*/) {}
  /// A lane's printf has a conversion, such as "%zu", that printf on a GPU does not support.
  virtual void on_unsupported_format(const Context& /*context*/, const Op& /*op*/,
                                     std::string_view /*conversion*/) {}
  /// Lanes pass a memory fence.
  virtual void on_fence(const Context& /*context*/, const Op& /*op*/, LaneMask /*lanes*/) {}
  /// Lanes pass a __syncwarp, shuffle or vote, together with Context::participants.
  virtual void on_warp_sync(const Context& /*context*/, const Op& /*op*/, LaneMask /*lanes*/) {}
  /// Lanes come to a barrier.
  virtual void on_barrier_arrive(const Context& /*context*/, const Op& /*op*/, LaneMask /*lanes*/) {
  }
  /// Barrier `number` is complete; the paths that wait for it still stand there.
  virtual void on_barrier_complete(const Block& /*block*/, uint32_t /*number*/,
                                   bool /*is_for_all*/) {}

  // See AsyncOperations for the terms.
  virtual void on_async_issue(const Context& /*context*/, const Op& /*op*/,
                              const AsyncOperation& /*operation*/) {}
  virtual void on_async_commit(const Context& /*context*/, const Op& /*op*/, LaneMask /*lanes*/) {}
  virtual void on_async_wait(const Context& /*context*/, const Op& /*op*/, LaneMask /*lanes*/,
                             uint32_t /*groups_left*/) {}
  /// The part of `lanes` completes. `context` is that of the warp that has waited, which need not
  /// be the warp that issued the operation.
  virtual void on_async_complete(const Context& /*context*/, const AsyncOperation& /*operation*/,
                                 LaneMask /*lanes*/, AsyncCompletion /*how*/) {}
};

}  // namespace warpscope::sim
