// cp.async, which copies from global to shared memory as an asynchronous operation. It has two
// pieces: a load into staging registers, and a store from them.

#include "sim/async.h"
#include "sim/ops/access.h"
#include "sim/ops/barrier_object.h"

namespace warpscope::sim {
namespace {

using ptx::Space;
using ptx::Type;

/// Reads byte by byte, for the rest of the piece may lie beyond the buffer.
void load_partly(Context& context, const Op& op, LaneMask lanes) {
  Op single = op;
  single.element_bytes = single.count = 1;
  single.destination[0] = {scratch_row, Bank::specials};
  for (uint32_t byte = 0; lanes != 0; ++byte, ++single.offset) {
    single.counted = byte == 0;
    load_extending(context, single, lanes);
    for (const int lane : EachLane(lanes)) {
      context.rows_to_write(op.destination[byte / 4])->word[lane] |=
          context.value(single.destination[0], lane) << (8 * (byte % 4));
      if (static_cast<uint32_t>(context.value(op.source[1], lane)) == byte + 1)
        lanes &= ~lane_bit(lane);
    }
  }
}

/// Source 1 is the number of bytes to read, or a predicate that says to read none.
void load_or_zeros(Context& context, const Op& op, LaneMask lanes) {
  const uint32_t width = 4 * op.count;
  const bool is_always_whole =
      op.source[1].bank == Bank::constants && context.value(op.source[1], 0) == width;
  LaneMask whole = is_always_whole ? lanes : 0;
  LaneMask partial = 0;
  for (const int lane : EachLane(lanes & ~whole)) {
    auto bytes = static_cast<uint32_t>(context.value(op.source[1], lane));
    if (op.source[1].bank == Bank::predicates) bytes = bytes != 0 ? 0 : width;
    if (bytes != 0) (bytes >= width ? whole : partial) |= lane_bit(lane);
  }
  for (int word = 0; word < op.count; ++word)
    commit(*context.rows_to_write(op.destination[word]), Row{}, lanes);
  if (whole != 0) op.inner(context, op, whole);
  if (partial != 0) load_partly(context, op, partial);
}

void store_and_issue(Context& context, const Op& op, LaneMask lanes) {
  AsyncOperation copy{*context.rows(op.source[0]), 4U * op.count, context.warp_index, lanes};
  for (uint32_t& address : copy.address.word) address += op.offset;
  context.async.issue(context, op, AsyncKind::copy, copy);
  op.inner(context, op, lanes);
}

/// The operands are the destination, the source, the size, and optionally how much to read.
/// Op::target is the first staging register.
void decode_copy(Decoder& d) {
  Op& op = d.op();
  const uint64_t bytes = d.operand(2).value;
  if (bytes != 4 && bytes != 8 && bytes != 16) throw Unsupported();
  d.split_into(2);
  op.ordering = Ordering::asynchronous;
  op.element_bytes = 4;
  op.count = bytes / 4;
  op.target = d.staging_registers(op.count);
  const auto staging = std::span(d.routine().register_places).subspan(op.target);
  const size_t operands = d.operand_count() - (d.has("L2::cache_hint") ? 1 : 0);
  d.ignore({"L2::"});
  if (op.piece == 1) {
    op.role = Role::store;
    d.add_address(d.operand(0), Space::shared);
    if (op.space != Space::shared) throw Unsupported();
    for (const Ref word : staging) d.add_source(word);
    op.inner = storer(d);
    op.run = store_and_issue;
    return;
  }
  op.role = Role::load;
  d.add_address(d.operand(1), Space::global);
  for (const Ref word : staging) d.add_destination(word);
  const ptx::Operand& amount = d.operand(operands > 3 ? 3 : 2);
  const bool is_flag = amount.kind == ptx::Operand::Kind::reg &&
                       d.routine().function->registers[amount.index].type == Type::pred;
  d.add_source(amount, is_flag ? Type::pred : Type::b32);
  op.inner = word_loader(d);
  op.run = load_or_zeros;
}

}  // namespace

void decode_cp(Decoder& d) {
  if (!d.has("async")) throw Unsupported();
  if (d.one_of({"ca", "cg"})) return decode_copy(d);
  if (d.has("mbarrier") && d.has("arrive")) return decode_async_arrival(d, AsyncKind::copy);
  if (d.has("commit_group")) {
    d.op().run = [](Context& context, const Op& op, LaneMask lanes) {
      context.async.commit(context, op, AsyncKind::copy, lanes);
    };
    return;
  }
  if (d.has("wait_group")) {
    d.op().target = std::min<uint64_t>(d.operand(0).value, UINT32_MAX - 1) + 1;
  } else if (!d.has("wait_all")) {
    throw Unsupported();
  }
  d.op().run = [](Context& context, const Op& op, LaneMask lanes) {
    context.async.wait(context, op, AsyncKind::copy, lanes, op.target);
  };
}

}  // namespace warpscope::sim
