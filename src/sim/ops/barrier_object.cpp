// mbarrier, the barrier object that cuda::barrier is made of. The checker treats an arrival as an
// atomic that releases, and a test as an atomic that acquires.

#include "sim/ops/barrier_object.h"

#include <cstring>

#include "sim/async.h"
#include "sim/ops/access.h"

namespace warpscope::sim {
namespace {

using ptx::Type;

/// The eight bytes of a barrier object, whose layout PTX leaves open.
struct State {
  uint32_t expected : 31;
  uint32_t phase : 1;
  uint32_t pending;

  void arrive(uint32_t count) {
    pending -= count;
    if (pending != 0) return;
    phase ^= 1;
    pending = expected;
  }
};

enum Mode : uint8_t { drops = 1, takes_parity = 2 };

/// Calls `change(state, lane, address)` for each lane's barrier.
template <class Change>
void with_states(Context& context, const Op& op, LaneMask active, Change change) {
  access_memory(context, op, active, [&](uint8_t* bytes, const Row& offsets, LaneMask lanes) {
    for (const int lane : EachLane(lanes)) {
      State state{};
      std::memcpy(&state, bytes + offsets.word[lane], sizeof state);
      change(state, lane, offsets.word[lane]);
      std::memcpy(bytes + offsets.word[lane], &state, sizeof state);
    }
  });
}

void start(Context& context, const Op& op, LaneMask active) {
  with_states(context, op, active, [&](State& state, int lane, uint32_t /*address*/) {
    const auto count = static_cast<uint32_t>(context.value(op.source[1], lane));
    state = {count, 0, count};
  });
}

void arrive(Context& context, const Op& op, LaneMask active) {
  with_states(context, op, active, [&](State& state, int lane, uint32_t /*address*/) {
    const auto count = static_cast<uint32_t>(context.value(op.source[1], lane));
    if (op.destination_count > 0)
      context.set_value(op.destination[0], lane, std::bit_cast<uint64_t>(state));
    if (op.mode == drops) state.expected -= count;
    state.arrive(count);
  });
}

/// Op::target holds the AsyncKind.
void arrive_for_async_operations(Context& context, const Op& op, LaneMask active) {
  with_states(context, op, active, [&](State& state, int lane, uint32_t address) {
    context.async.attach(context, static_cast<AsyncKind>(op.target), lane, address, state.phase);
    state.arrive(context.value(op.source[1], lane));
  });
}

void test(Context& context, const Op& op, LaneMask active) {
  with_states(context, op, active, [&](const State& state, int lane, uint32_t address) {
    const uint64_t given = context.value(op.source[1], lane);
    const bool is_over =
        state.phase != (op.mode == takes_parity ? given & 1 : std::bit_cast<State>(given).phase);
    context.set_value(op.destination[0], lane, is_over ? 1 : 0);
    if (is_over) {
      context.async.complete_phase(context, address, state.phase == 0);
    } else {
      context.warp.polls = polls_before_yielding;
    }
  });
}

Op& decode_barrier_access(Decoder& d) {
  d.has("cta");
  if (d.type() != Type::b64) throw Unsupported();
  d.op().element_bytes = sizeof(State);
  d.op().is_block_scoped = true;
  return d.op();
}

}  // namespace

void decode_async_arrival(Decoder& d, AsyncKind kind) {
  Op& op = decode_barrier_access(d);
  op.role = Role::atomic;
  op.ordering = Ordering::release;
  op.target = static_cast<uint32_t>(kind);
  d.add_address(d.operand(0));
  // Without .noinc, the instruction first adds one to the pending count, which its arrival undoes.
  d.add_constant(d.has("noinc") ? 1 : 0);
  op.run = arrive_for_async_operations;
}

void decode_mbarrier(Decoder& d) {
  Op& op = decode_barrier_access(d);
  if (d.has("inval")) {
    op.run = [](Context&, const Op&, LaneMask) {};
    return;
  }
  if (d.has("init")) {
    op.role = Role::store;
    d.add_address(d.operand(0));
    d.add_source(d.operand(1), Type::b32);
    op.run = start;
    return;
  }
  op.role = Role::atomic;
  d.add_address(d.operand(1));
  if (const auto arrival = d.one_of({"arrive", "arrive_drop"})) {
    d.ignore({"noComplete", "release"});
    op.mode = *arrival == 1 ? drops : 0;
    op.ordering = Ordering::release;
    op.acquires = false;
    if (d.operand(0).kind != ptx::Operand::Kind::sink) d.add_destination(d.operand(0), Type::b64);
    d.operand_count() > 2 ? d.add_source(d.operand(2), Type::b32) : d.add_constant(1);
    op.run = arrive;
  } else if (d.one_of({"test_wait", "try_wait"})) {
    d.has("acquire");
    op.mode = d.has("parity") ? takes_parity : 0;
    op.ordering = Ordering::relaxed;
    op.acquires = true;
    d.add_destination(d.operand(0), Type::pred);
    d.add_source(d.operand(2), op.mode == takes_parity ? Type::b32 : Type::b64);
    op.run = test;
  } else {
    throw Unsupported();
  }
}

}  // namespace warpscope::sim
