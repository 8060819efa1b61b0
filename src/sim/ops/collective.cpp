// What the lanes of a warp do together. Each lane has put its value in Warp::offered by now.

#include "sim/ops/collective.h"

#include "sim/ops/combine.h"

namespace warpscope::sim {
namespace {

using ptx::Type;

/// Sets the sources that Block expects: the member mask, which is the last operand, and the value.
void begin(Decoder& d, Type value_type, Handler handler) {
  if (!d.has("sync")) throw Unsupported();
  d.add_source(d.operand(d.operand_count() - 1), Type::b32);
  d.add_source(d.operand(1), value_type);
  d.op().flow = Flow::collective;
  d.op().run = handler;
}

/// Adds the destinations of a result that is written as `value` or `value|flag`.
void add_value_and_flag(Decoder& d) {
  for (const ptx::Operand& result : d.elements(0)) {
    d.add_destination(result, d.op().destination_count == 0 ? Type::b32 : Type::pred);
  }
  if (d.op().destination_count == 0) throw Unsupported();
}

void shuffle(Context& context, const Op& op, LaneMask lanes) {
  for (const int lane : EachLane(lanes)) {
    const auto [from, in_range] = shuffle_source(context, op, lane);
    // What an absent lane gives is undefined on a GPU.
    context.set_value(op.destination[0], lane,
                      has_lane(context.participants, from) ? context.warp.offered[from] : 0);
    if (op.destination_count > 1) context.set_value(op.destination[1], lane, in_range ? 1 : 0);
  }
}

void vote(Context& context, const Op& op, LaneMask lanes) {
  LaneMask in_favour = 0;
  for (const int lane : EachLane(context.participants))
    in_favour |= context.warp.offered[lane] << lane;
  for (const int lane : EachLane(lanes)) {
    const LaneMask voters = members(context, op, lane);
    const LaneMask yes = in_favour & voters;
    const bool verdict =
        std::array{false, yes == voters, yes != 0, yes == 0 || yes == voters}[op.mode];
    context.set_value(op.destination[0], lane, op.mode == 0 ? yes : static_cast<LaneMask>(verdict));
  }
}

void match(Context& context, const Op& op, LaneMask lanes) {
  for (const int lane : EachLane(lanes)) {
    const LaneMask group = members(context, op, lane);
    LaneMask alike = 0;
    for (const int other : EachLane(group)) {
      const uint64_t difference = context.warp.offered[other] ^ context.warp.offered[lane];
      if (extend(difference, op.element_bytes, false) == 0) alike |= lane_bit(other);
    }
    const bool needs_all = op.mode == 1;
    context.set_value(op.destination[0], lane, needs_all && alike != group ? 0 : alike);
    if (op.destination_count > 1)
      context.set_value(op.destination[1], lane, alike == group ? 1 : 0);
  }
}

void reduce(Context& context, const Op& op, LaneMask lanes) {
  for (const int lane : EachLane(lanes)) {
    uint64_t total = context.warp.offered[lane];
    for (const int other : EachLane(members(context, op, lane) & ~lane_bit(lane))) {
      total = combine(op, total, context.warp.offered[other], 0);
    }
    context.set_value(op.destination[0], lane, total);
  }
}

}  // namespace

ShuffleSource shuffle_source(const Context& context, const Op& op, int lane) {
  const auto distance = static_cast<int>(context.value(op.source[2], lane) % 32);
  const uint64_t control = context.value(op.source[3], lane);
  const auto segment = static_cast<int>((control >> 8) % 32);
  const int bound = (lane & segment) | (static_cast<int>(control % 32) & ~segment);
  const int other = std::array{lane - distance, lane + distance, lane ^ distance,
                               (lane & segment) | (distance & ~segment)}[op.mode];
  const bool in_range = op.mode == 0 ? other >= bound : other <= bound;
  return {in_range ? other : lane, in_range};
}

void decode_shfl(Decoder& d) {
  begin(d, Type::b32, shuffle);
  d.op().mode = d.one_of({"up", "down", "bfly", "idx"}).value_or(0);
  d.add_source(d.operand(2), Type::b32);
  d.add_source(d.operand(3), Type::b32);
  add_value_and_flag(d);
}

void decode_vote(Decoder& d) {
  begin(d, Type::pred, vote);
  d.op().mode = d.one_of({"ballot", "all", "any", "uni"}).value_or(0);
  d.add_destination(d.operand(0), d.type());
}

void decode_match(Decoder& d) {
  begin(d, d.type(), match);
  d.op().mode = d.one_of({"any", "all"}).value_or(0);
  d.op().element_bytes = bytes_of(d.type());
  add_value_and_flag(d);
}

void decode_redux(Decoder& d) {
  begin(d, d.type(), reduce);
  decode_combination(d);
  d.add_destination(d.operand(0), d.type());
}

void decode_activemask(Decoder& d) {
  d.add_destination(d.operand(0), Type::b32);
  d.op().run = [](Context& context, const Op& op, LaneMask lanes) {
    for (const int lane : EachLane(lanes)) context.set_value(op.destination[0], lane, lanes);
  };
}

}  // namespace warpscope::sim
