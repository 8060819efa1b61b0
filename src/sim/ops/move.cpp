// Moves, packing, and addresses of one space seen from another.

#include "sim/ops/lanewise.h"

namespace warpscope::sim {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Space;
using ptx::Type;

Type bits_type(int bytes) { return bytes == 8 ? Type::b64 : Type::b32; }

void pack(Context& context, const Op& op, LaneMask lanes) {
  for (const int lane : EachLane(lanes)) {
    uint64_t bits = 0;
    for (int i = 0; i < op.source_count; ++i) {
      bits |= extend(context.value(op.source[i], lane), op.element_bytes, false)
              << (8 * op.element_bytes * i);
    }
    context.set_value(op.destination[0], lane, bits);
  }
}

void unpack(Context& context, const Op& op, LaneMask lanes) {
  for (const int lane : EachLane(lanes)) {
    const uint64_t bits = context.value(op.source[0], lane);
    for (int i = 0; i < op.destination_count; ++i) {
      context.set_value(op.destination[i], lane,
                        extend(bits >> (8 * op.element_bytes * i), op.element_bytes, false));
    }
  }
}

void frame_address(Context& context, const Op& op, LaneMask lanes) {
  for (const int lane : EachLane(lanes)) {
    context.set_value(op.destination[0], lane, op.offset + context.first_local_byte);
  }
}

/// In the emulator, time is the number of instructions that the warp has executed.
void read_clock(Context& context, const Op& op, LaneMask lanes) {
  for (const int lane : EachLane(lanes))
    context.set_value(op.destination[0], lane, context.warp.executed);
}

/// The driver leaves the address of the grid's barrier in two of these registers.
void read_environment(Context& context, const Op& op, LaneMask lanes) {
  const auto& barrier = context.launch.grid_barrier;
  if (!barrier) context.refuse_alone(op, tr("cooperative launches, which grid.sync() needs"));
  for (const int lane : EachLane(lanes))
    context.set_value(op.destination[0], lane, *barrier >> op.mode);
}

bool decode_frame_address(Decoder& d, uint64_t base) {
  const Extent* const local = d.frame_variable(d.operand(1));
  if (local == nullptr) return false;
  d.add_destination(d.operand(0), d.type());
  d.op().offset = base + local->offset + d.operand(1).value;
  d.op().run = frame_address;
  return true;
}

void decode_packing(Decoder& d) {
  const size_t parts = std::max(d.elements(0).size(), d.elements(1).size());
  if (parts == 0 || bytes_of(d.type()) % parts != 0) throw Unsupported();
  const bool packs = d.operand(1).kind == Kind::list;
  d.op().element_bytes = bytes_of(d.type()) / parts;
  const Type part = bits_type(d.op().element_bytes);
  for (const ptx::Operand& one : d.elements(0)) d.add_destination(one, packs ? d.type() : part);
  for (const ptx::Operand& one : d.elements(1)) d.add_source(one, packs ? part : d.type());
  if (d.op().destination_count == 0) throw Unsupported();
  d.op().run = packs ? pack : unpack;
}

void copy_wide(Context& context, const Op& op, LaneMask lanes) {
  const Row* const source = context.rows(op.source[0]);
  Row* const target = context.rows_to_write(op.destination[0]);
  for (int row = 0; row < 2; ++row) commit(target[row], Row(source[row]), lanes);
}

}  // namespace

void decode_mov(Decoder& d) {
  const ptx::Operand& source = d.operand(1);
  if (d.operand(0).kind == Kind::list || source.kind == Kind::list) return decode_packing(d);
  if (decode_frame_address(d, 0)) return;
  if (source.name.starts_with("%clock") || source.name.starts_with("%globaltimer")) {
    d.add_destination(d.operand(0), d.type());
    d.op().run = read_clock;
    return;
  }
  if (source.name == "%envreg1" || source.name == "%envreg2") {
    d.add_destination(d.operand(0), d.type());
    d.op().mode = source.name.ends_with('1') ? 32 : 0;
    d.op().run = read_environment;
    return;
  }
  d.op().role = Role::move;
  const auto copy = [&]<class T>(T) { vectorised(d, [](T a) { return a; }); };
  if (d.type() == Type::pred) return copy(bool{});
  d.type() == Type::f64 ? copy(double{}) : with_word(d.type(), copy);
  if (bytes_of(d.type()) == 8) d.op().run = fastest<copy_wide>(d);
}

void decode_cvta(Decoder& d) {
  const bool in_frame = d.space() == Space::param && !d.routine().function->is_kernel;
  const uint64_t base = generic_base(in_frame ? Space::local : d.space());
  if (decode_frame_address(d, generic_base(Space::local))) return;
  if (bytes_of(d.type()) != 8) throw Unsupported();
  // Code may do what it likes with the bits of an address within a state space, so such an address
  // has no tag.
  const bool leaves_generic = d.has("to") && base != 0;
  vectorised(d,
             [](uint64_t address, uint64_t step, uint64_t mask) { return (address + step) & mask; },
             {leaves_generic ? 0 : base + d.narrowed_array_tag(),
              leaves_generic ? UINT32_MAX : UINT64_MAX});
  if (base == 0) d.op().run = fastest<copy_wide>(d);
}

void decode_isspacep(Decoder& d) {
  // Without clusters, the shared memory of a cluster is that of the block.
  const Space space = d.has("shared::cluster") ? Space::shared : d.space();
  per_lane(d,
           [](uint64_t address, uint32_t region) {
             return region == 0 ? region_of(address) < shared_region
                                : untagged(region_of(address)) == region;
           },
           {region_of(generic_base(space))});
}

}  // namespace warpscope::sim
