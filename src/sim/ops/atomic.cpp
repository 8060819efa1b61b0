// Atomics, lane by lane. Blocks that use global ones run one after another, so nothing is locked.

#include <cstring>

#include "sim/ops/access.h"
#include "sim/ops/combine.h"

namespace warpscope::sim {
namespace {

uint64_t flushed(uint64_t real) { return (real & 0x7f800000) == 0 ? real & 0x80000000 : real; }

void atomic(Context& context, const Op& op, LaneMask active) {
  context.warp.extra_cost += std::popcount(active);
  bool changes_memory = false;
  if (context.launch.is_cooperative() && context.outputs.grid_sync != GridSync::spins &&
      region_of(context.value(op.source[0], std::countr_zero(active))) ==
          region_of(*context.launch.grid_barrier)) {
    context.warp.waits_for_grid = true;
    // No other block can arrive while this warp spins.
    context.warp.polls = polls_before_yielding;
  }
  access_memory(context, op, active, [&](uint8_t* bytes, const Row& offsets, LaneMask lanes) {
    // A float sum in global memory is done by L2's own adder, which has no subnormal numbers.
    const bool flushes =
        static_cast<ptx::Type>(op.target) == ptx::Type::f32 && bytes != context.shared.data();
    for (const int lane : EachLane(lanes)) {
      uint64_t old = 0;
      std::memcpy(&old, bytes + offsets.word[lane], op.element_bytes);
      const uint64_t operand = context.value(op.source[1], lane);
      const uint64_t updated = flushes
                                   ? flushed(combine(op, flushed(old), flushed(operand), 0))
                                   : combine(op, old, operand, context.value(op.source[2], lane));
      std::memcpy(bytes + offsets.word[lane], &updated, op.element_bytes);
      changes_memory = changes_memory || extend(updated, op.element_bytes, false) != old;
      if (op.destination_count > 0) context.set_value(op.destination[0], lane, old);
    }
  });
  const bool swaps = static_cast<Combination>(op.mode) >= Combination::exchange;
  if (changes_memory && !swaps) return;
  // A swap that changes nothing is most likely a failed attempt at a lock, whose holder should soon
  // get its turn.
  context.warp.polls += swaps && !changes_memory ? polls_before_yielding / 2 : 1;
}

}  // namespace

void decode_atomic(Decoder& d) {
  Op& op = d.op();
  decode_combination(d);
  op.ordering = d.one_of({"release", "acq_rel"}) ? Ordering::release : Ordering::relaxed;
  // atomicAdd and its kin name no order, and NVIDIA's own samples rely on them to acquire.
  op.acquires = !d.has("relaxed") && !d.has("release");
  op.is_block_scoped = d.has("cta");
  d.ignore({"acquire", "gpu", "sys", "noftz"});
  op.role = Role::atomic;
  op.element_bytes = bytes_of(d.type());
  size_t next = 0;
  if (d.opcode() == Opcode::atom) d.add_destination(d.operand(next++), d.type());
  d.add_address(d.operand(next++));
  while (next < d.operand_count()) d.add_source(d.operand(next++), d.type());
  if (op.space != ptx::Space::shared) d.program().blocks_communicate = true;
  op.run = atomic;
}

}  // namespace warpscope::sim
