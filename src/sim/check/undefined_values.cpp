#include "sim/check/undefined_values.h"

#include <algorithm>

#include "sim/calls.h"
#include "sim/ops/collective.h"
#include "sim/ops/combine.h"

namespace warpscope::sim {
namespace {

using OriginKind = UndefinedOrigin::Kind;
using ptx::Space;

/// The variable that has byte `offset` of a frame of `routine`.
const ptx::SourceVariable* local_variable_at(const Program& program, const Routine& routine,
                                             uint32_t offset) {
  const auto named = program.debug->variables.find(routine.function->name);
  if (named == program.debug->variables.end()) return nullptr;
  for (const ptx::SourceVariable& variable : named->second) {
    uint64_t bytes = variable.type.is_pointer ? 8 : variable.type.bytes;
    for (const uint64_t side : variable.type.extents) bytes *= variable.type.is_pointer ? 1 : side;
    for (const auto& [number, block] : routine.locals) {
      if (block.symbol == variable.symbol && offset - block.offset - variable.offset < bytes)
        return &variable;
    }
  }
  return nullptr;
}

void copy_local(UndefinedBytes& local, LaneMask lanes, uint32_t from, uint32_t to, uint32_t bytes) {
  const uint32_t step = (from | to | bytes) % 4 == 0 ? 4 : 1;
  for (const int lane : EachLane(lanes)) {
    for (uint32_t done = 0; done < bytes; done += step)
      local.set(local_index(to + done, lane), step,
                local.get(local_index(from + done, lane), step));
  }
}

/// Whether `store` writes a single value rather than part of a structure. A structure is copied by
/// several stores through one address, by a wide store, or by a loop.
bool stores_one_value(const Program& program, const Op& store) {
  // The base is taken from the PTX, because rows are reused for other registers.
  const auto base_of = [](const Op& op) {
    const std::vector<ptx::Operand>& parts = op.instruction->operands.front().parts;
    return parts.empty() ? std::nullopt
                         : std::optional(std::pair(parts.front().kind, parts.front().index));
  };
  uint32_t first = store.pc;
  while (first > 0 && !program.ops[first].starts_basic_block) --first;
  for (uint32_t pc = first; pc < program.ops.size(); ++pc) {
    const Op& op = program.ops[pc];
    if (pc > first && op.starts_basic_block) break;
    if (op.flow == Flow::branch && op.target == first) return false;
    if (pc != store.pc && op.role == Role::store && base_of(op) == base_of(store)) return false;
  }
  return store.count == 1;
}

}  // namespace

class UndefinedValues::Operands {
 public:
  Operands(UndefinedValues& owner, const Context& context)
      : warp_(owner.warps_[context.warp_index]), frame_(context.warp.frames[context.path.frame]) {}

  LaneMask undefined_lanes(Ref ref) const {
    if (ref.bank == Bank::predicates) return warp_.predicates.lanes_of(predicate_of(ref));
    if (ref.bank != Bank::registers) return 0;
    return warp_.registers.lanes_of(row_of(ref)) |
           warp_.registers.lanes_of(row_of(ref) + (ref.wide ? 1 : 0));
  }

  void define(Ref ref, LaneMask lanes) const {
    if (ref.bank == Bank::predicates) warp_.predicates.define(predicate_of(ref), lanes);
    if (ref.bank != Bank::registers) return;
    warp_.registers.define(row_of(ref), lanes);
    if (ref.wide) warp_.registers.define(row_of(ref) + 1, lanes);
  }

  Undefined get(Ref ref, int lane) const {
    if (ref.bank == Bank::predicates) {
      const Undefined value = warp_.predicates.get(predicate_of(ref), lane);
      return {value.bits & 1, value.origin};
    }
    if (ref.bank != Bank::registers) return {};
    const Undefined low = warp_.registers.get(row_of(ref), lane);
    const Undefined high = ref.wide ? warp_.registers.get(row_of(ref) + 1, lane) : Undefined{};
    return {low.bits | high.bits << 32, low ? low.origin : high.origin};
  }

  void set(Ref ref, int lane, Undefined value) const {
    if (ref.bank == Bank::predicates)
      warp_.predicates.set(predicate_of(ref), lane, {value.bits & 1, value.origin});
    if (ref.bank != Bank::registers) return;
    warp_.registers.set(row_of(ref), lane, value);
    if (ref.wide) warp_.registers.set(row_of(ref) + 1, lane, {value.bits >> 32, value.origin});
  }

 private:
  uint32_t row_of(Ref ref) const { return frame_.first_row + ref.slot; }
  uint32_t predicate_of(Ref ref) const { return frame_.first_predicate + ref.slot; }

  WarpState& warp_;
  const Frame& frame_;
};

UndefinedValues::UndefinedValues(const DeviceLaunch& launch, Report report)
    : launch_(launch),
      report_(std::move(report)),
      rules_(launch.program->ops.begin(), launch.program->ops.end()),
      reached_(launch.program->ops.size()) {
  const Program& program = *launch.program;
  for (uint32_t index = 0; index < program.routines.size(); ++index) {
    const Routine& routine = program.routines[index];
    const auto named = program.debug->variables.find(routine.function->name);
    if (named == program.debug->variables.end()) continue;
    for (const ptx::SourceVariable& variable : named->second) {
      for (const auto& place : variable.registers) {
        const Ref ref = routine.register_places[place.reg];
        if (ref.bank == Bank::registers && !variable.is_parameter)
          variables_.emplace(std::pair(index, ref.slot), &variable);
      }
    }
  }
}

uint16_t UndefinedValues::number_of(const UndefinedOrigin& origin) {
  if (origins_.size() > UINT16_MAX && !numbers_.contains(origin)) return UINT16_MAX;
  const auto [known, is_new] = numbers_.try_emplace(origin, origins_.size());
  if (is_new) origins_.push_back(origin);
  return known->second;
}

bool UndefinedValues::has_reached(int line) const {
  return std::ranges::any_of(launch_.program->ops,
                             [&](const Op& op) { return op.line == line && reached_[op.pc]; });
}

void UndefinedValues::open_frame(WarpState& warp, const Frame& frame) const {
  const Routine& routine = launch_.program->routines[frame.routine];
  warp.registers.open(frame.first_row, routine.rows, frame.lanes);
  warp.predicates.open(frame.first_predicate, routine.predicates, frame.lanes);
  for (uint32_t fixed = 0; fixed < first_free_predicate; ++fixed)
    warp.predicates.define(frame.first_predicate + fixed, frame.lanes);
  if (frame.lanes == all_lanes)
    return warp.local.open(size_t{frame.first_local_byte} * warp_size,
                           size_t{routine.local_bytes} * warp_size);
  for (uint32_t offset = 0; offset < routine.local_bytes; offset += 16) {
    for (const int lane : EachLane(frame.lanes))
      warp.local.open(local_index(frame.first_local_byte + offset, lane), 16);
  }
}

void UndefinedValues::switch_block(size_t slot) {
  warps_by_block_.switch_to(slot, warps_);
  shared_by_block_.switch_to(slot, shared_);
}

LaneMask UndefinedValues::followed_lanes(const Context& context, Ref operand) {
  return Operands(*this, context).undefined_lanes(operand);
}

void UndefinedValues::follow_not_finite(uint32_t warp, uint32_t row, bool is_wide, LaneMask lanes,
                                        int line) {
  const Undefined value{
      UINT32_MAX, number_of({.kind = OriginKind::not_finite, .is_computed = true, .line = line})};
  for (const int lane : EachLane(lanes)) {
    warps_[warp].registers.set(row, lane, value);
    if (is_wide) warps_[warp].registers.set(row + 1, lane, value);
  }
}

void UndefinedValues::forget_not_finite(uint32_t warp, uint32_t row, bool is_wide, LaneMask lanes) {
  UndefinedRows& registers = warps_[warp].registers;
  for (const int lane : EachLane(lanes)) {
    if (!is_not_finite(registers.get(row, lane))) continue;
    registers.define(row, lane_bit(lane));
    if (is_wide) registers.define(row + 1, lane_bit(lane));
  }
}

void UndefinedValues::start_block() {
  warps_.resize(launch_.warp_count());
  for (WarpState& warp : warps_) open_frame(warp, {.lanes = all_lanes});
  shared_.open(0, launch_.shared_bytes());
}

void UndefinedValues::use(const Context& context, const Op& op, int lane, Undefined value,
                          UndefinedUse how) {
  if (!value) return;
  const UndefinedOrigin& origin = origins_[value.origin];
  const bool is_copy = how == UndefinedUse::stored && !origin.is_computed;
  if (origin.kind == OriginKind::not_finite) {
    // A few bits that were taken out of an infinity, such as its sign, are no longer a number.
    constexpr int narrowest_real = 16;
    if ((how == UndefinedUse::stored || how == UndefinedUse::operand) &&
        std::popcount(value.bits) >= narrowest_real)
      report_(context, op, lane, origin, how, std::nullopt);
  } else if (origin.kind == OriginKind::shared) {
    if (!is_copy) used_shared_reads_.insert(origin.line);
  } else if ((origin.kind != OriginKind::member && origin.kind != OriginKind::global) || !is_copy) {
    report_(context, op, lane, origin, how, std::nullopt);
  }
}

void UndefinedValues::use_operand(const Context& context, const Op& op, Ref operand, LaneMask lanes,
                                  UndefinedUse how) {
  const Operands operands(*this, context);
  for (const int lane : EachLane(lanes & operands.undefined_lanes(operand)))
    use(context, op, lane, operands.get(operand, lane), how);
}

Undefined UndefinedValues::computed(const Context& context, const Op& op, Undefined value) {
  UndefinedOrigin origin = origins_[value.origin];
  if (origin.is_computed) return {UINT64_MAX, value.origin};
  origin.is_computed = true;
  if (origin.line == 0) origin.line = context.line_of(op);
  return {UINT64_MAX, number_of(origin)};
}

void UndefinedValues::on_instruction(const Context& context, const Op& op, LaneMask lanes,
                                     LaneMask taken) {
  const Operands operands(*this, context);
  const std::span sources(op.source.data(), op.source_count);
  if (op.guard != true_predicate)
    use_operand(context, op, {op.guard, Bank::predicates}, lanes, UndefinedUse::decision);
  LaneMask undefined = 0;
  for (const Ref source : sources) undefined |= operands.undefined_lanes(source) & taken;
  if (undefined != 0) reached_[op.pc] = true;

  if (op.flow == Flow::collective) {
    for (const int lane : EachLane(taken))
      warps_[context.warp_index].offered[lane] = operands.get(op.source[1], lane);
  }
  if (undefined != 0 && (op.flow != Flow::next || op.role >= Role::load)) {
    for (size_t i = 0; i < sources.size(); ++i) {
      const bool is_passed_on =
          op.role == Role::store ? i >= 1 && i <= op.count : op.flow == Flow::collective && i == 1;
      const bool is_address = i == 0 && (op.role >= Role::load || op.flow == Flow::call);
      if (!is_passed_on)
        use_operand(context, op, sources[i], taken,
                    is_address                ? UndefinedUse::address
                    : op.role == Role::atomic ? UndefinedUse::operand
                                              : UndefinedUse::decision);
    }
    undefined = 0;
  }
  if (undefined != 0) compute(context, op, undefined);
  if (op.role == Role::multiply_matrices) return multiply_matrices(context, op);
  // A collective's result may share a row with an operand that is still to be read.
  if (op.flow == Flow::collective || taken == 0) return;
  for (int i = 0; i < op.destination_count; ++i)
    operands.define(op.destination[i], taken & ~undefined);
  if (op.role == Role::system_call) define_results(context, op, taken);
  if (op.flow == Flow::call) call(context, op, taken);
  if (op.flow == Flow::leave) leave(context, taken);
}

void UndefinedValues::compute(const Context& context, const Op& op, LaneMask lanes) {
  const Operands operands(*this, context);
  const uint32_t routine = context.warp.frames[context.path.frame].routine;
  const auto variable_in = [&](Ref ref) -> const ptx::SourceVariable* {
    const auto found = variables_.find({routine, ref.slot});
    return found == variables_.end() || ref.bank != Bank::registers || op.line == 0 ? nullptr
                                                                                    : found->second;
  };
  for (const int lane : EachLane(lanes)) {
    std::array<Undefined, std::tuple_size_v<decltype(op.source)>> sources;
    Undefined first;
    for (int i = op.source_count; i-- > 0;) {
      Undefined& source = sources[i] = operands.get(op.source[i], lane);
      if (!source) continue;
      // A register that nothing has written may get its name only as it is copied to a variable.
      if (source.origin == 0) {
        const auto* const own = variable_in(op.source[i]);
        source.origin = number_of({.variable = own != nullptr || op.role != Role::move
                                                   ? own
                                                   : variable_in(op.destination[0])});
      }
      if (!first || is_not_finite(first) || !is_not_finite(source)) first = source;
    }
    const auto moved =
        rules_[op.pc].apply(context, op, lane, std::span(sources).first(op.source_count));
    if (op.role == Role::select && moved)
      first = sources[context.value(op.source[2], lane) != 0 ? 0 : 1];
    const bool ends_here = is_not_finite(first) && !rules_[op.pc].gives_real();
    const Undefined result = moved       ? Undefined{*moved, first.origin}
                             : ends_here ? Undefined{}
                                         : computed(context, op, first);
    // Of the instructions that move bits, only the one that unpacks has several results.
    const int part = moved && op.destination_count > 1 ? op.element_bytes : 8;
    for (int i = 0; i < op.destination_count; ++i) {
      operands.set(op.destination[i], lane,
                   {part == 8 ? result.bits : extend(result.bits >> (8 * part * i), part, false),
                    result.origin});
    }
  }
}

void UndefinedValues::multiply_matrices(const Context& context, const Op& op) {
  const Operands operands(*this, context);
  const MmaOperands& product = launch_.program->products[op.target];
  Undefined result;
  for (const Fragment* const fragment : {&product.a, &product.b, &product.c}) {
    for (const Ref source : fragment->registers) {
      const LaneMask lanes = operands.undefined_lanes(source);
      if (lanes != 0) result = computed(context, op, operands.get(source, std::countr_zero(lanes)));
    }
  }
  for (const Ref destination : product.d.registers) {
    operands.define(destination, all_lanes);
    for (const int lane : EachLane(result ? all_lanes : 0)) operands.set(destination, lane, result);
  }
}

void UndefinedValues::call(const Context& context, const Op& op, LaneMask lanes) {
  const Program& program = *launch_.program;
  WarpState& warp = warps_[context.warp_index];
  const Frame& caller = context.warp.frames[context.path.frame];
  while (lanes != 0) {
    const uint64_t target = context.value(op.source[0], std::countr_zero(lanes));
    LaneMask alike = 0;
    for (const int lane : EachLane(lanes))
      alike |= context.value(op.source[0], lane) == target ? lane_bit(lane) : 0;
    lanes &= ~alike;
    const uint32_t index = program.routine_at(target);
    if (index == 0) return;  // The call faults.
    const Routine& routine = program.routines[index];
    const Frame frame = frame_after(program, caller, index, alike);
    if (overflows_stack(program, frame)) return;
    open_frame(warp, frame);
    const std::vector<Extent>& arguments = program.calls[op.target].arguments;
    for (size_t i = 0; i < std::min(arguments.size(), routine.function->parameters.size()); ++i) {
      const Extent& parameter = routine.locals.at(routine.function->parameters[i]);
      copy_local(warp.local, alike, caller.first_local_byte + arguments[i].offset,
                 frame.first_local_byte + parameter.offset,
                 std::min(arguments[i].bytes, parameter.bytes));
    }
  }
}

void UndefinedValues::define_results(const Context& context, const Op& op, LaneMask lanes) {
  for (const Extent& result : launch_.program->calls[op.target].results) {
    for (const int lane : EachLane(lanes)) {
      for (uint32_t byte = 0; byte < result.bytes; ++byte)
        warps_[context.warp_index].local.set(
            local_index(context.first_local_byte + result.offset + byte, lane), 1, {});
    }
  }
}

void UndefinedValues::leave(const Context& context, LaneMask lanes) {
  const Program& program = *launch_.program;
  const Frame& frame = context.warp.frames[context.path.frame];
  if (frame.depth == 0) return;
  const Routine& routine = program.routines[frame.routine];
  const std::vector<Extent>& results = program.calls[program.ops[frame.call_pc].target].results;
  for (size_t i = 0; i < std::min(results.size(), routine.function->results.size()); ++i) {
    const Extent& result = routine.locals.at(routine.function->results[i]);
    copy_local(warps_[context.warp_index].local, lanes, frame.first_local_byte + result.offset,
               context.warp.frames[frame.caller].first_local_byte + results[i].offset,
               std::min(result.bytes, results[i].bytes));
  }
}

Undefined UndefinedValues::load_local(const Context& context, int lane, uint32_t offset,
                                      uint32_t bytes) {
  Undefined value = warps_[context.warp_index].local.get(local_index(offset, lane), bytes);
  if (!value || value.origin != 0) return value;
  const uint32_t byte = offset + std::countr_zero(value.bits) / 8;
  const Frame* frame = &context.warp.frames[context.path.frame];
  while (frame->first_local_byte > byte) frame = &context.warp.frames[frame->caller];
  // Structures with padding are passed around all the time, so the search is made only once.
  const auto [known, is_new] =
      local_origins_.try_emplace(uint64_t{frame->routine} << 32 | (byte - frame->first_local_byte));
  if (is_new) {
    const Program& program = *launch_.program;
    const ptx::SourceVariable* const variable = local_variable_at(
        program, program.routines[frame->routine], byte - frame->first_local_byte);
    const bool is_plain =
        variable != nullptr &&
        (variable->type.is_pointer || variable->type.kind != ptx::SourceType::Kind::other);
    known->second = number_of(
        {.kind = is_plain ? OriginKind::variable : OriginKind::member, .variable = variable});
  }
  return {value.bits, known->second};
}

void UndefinedValues::follow_global(const Context& context, const Op& op,
                                    const MemoryAccess& access) {
  const uint32_t region = region_of(access.address(0));
  const Buffer& buffer = *context.global.buffer_in(region);
  if (!buffer.written) return;
  ByteSet& stored = stored_.try_emplace(region, buffer.bytes).first->second;
  const bool needs_value =
      op.role == Role::load ||
      (op.role == Role::atomic && static_cast<Combination>(op.mode) != Combination::exchange);
  for (const int lane : EachLane(access.lanes)) {
    uint64_t at = offset_in_region(access.address(lane));
    for (uint32_t element = 0; element < op.count; ++element, at += op.element_bytes) {
      const uint64_t end = at + op.element_bytes;
      const bool is_unset =
          needs_value && !buffer.written->has_any(at, end) && !stored.has_any(at, end);
      if (op.role != Role::load) stored.add(at, end);
      if (!is_unset) continue;
      const Undefined value{
          extend(UINT64_MAX, op.element_bytes, op.is_signed),
          number_of({.kind = OriginKind::global, .line = context.line_of(op), .region = region})};
      op.role == Role::load ? Operands(*this, context).set(op.destination[element], lane, value)
                            : use(context, op, lane, value, UndefinedUse::operand);
    }
  }
}

void UndefinedValues::on_memory_access(const Context& context, const Op& op,
                                       const MemoryAccess& access) {
  if (access.space == Space::global) follow_global(context, op, access);
  const Operands operands(*this, context);
  const uint32_t bytes = op.element_bytes;
  const bool is_local = access.space == Space::local;
  UndefinedBytes& memory = is_local ? warps_[context.warp_index].local : shared_;
  for (uint32_t element = 0; element < op.count; ++element) {
    const Ref source = op.source[element + 1];
    const LaneMask undefined =
        op.role == Role::store ? operands.undefined_lanes(source) & access.lanes : 0;
    const auto stored_by = [&](int lane) {
      if (!has_lane(undefined, lane)) return Undefined{};
      const Undefined value = operands.get(source, lane);
      // In memory, origin 0 would mean the variable that lies there.
      return Undefined{extend(value.bits, static_cast<int>(bytes), false),
                       value.origin != 0 ? value.origin : number_of({.line = context.line_of(op)})};
    };
    if (access.space == Space::global) {
      for (const int lane : EachLane(undefined)) {
        const Undefined value = stored_by(lane);
        use(context, op, lane, value, UndefinedUse::stored);
        const UndefinedOrigin& origin = origins_[value.origin];
        if (origin.kind == OriginKind::member && !origin.is_computed &&
            value.bits == extend(UINT64_MAX, static_cast<int>(bytes), false) &&
            stores_one_value(*launch_.program, op))
          report_(context, op, lane, origin, UndefinedUse::stored, access.address(lane));
      }
      continue;
    }
    for (const int lane : EachLane(access.lanes)) {
      const uint32_t offset = access.low.word[lane] + element * bytes;
      const uint32_t at = is_local ? local_index(offset, lane) : offset;
      Undefined value = op.role == Role::store ? Undefined{} : memory.get(at, bytes);
      if (value && value.origin == 0) {
        value.origin = is_local
                           ? load_local(context, lane, offset, bytes).origin
                           : number_of({.kind = OriginKind::shared, .line = context.line_of(op)});
      }
      if (op.role != Role::load) memory.set(at, bytes, stored_by(lane));
      if (!value) continue;
      reached_[op.pc] = true;
      if (op.role == Role::load) {
        operands.set(op.destination[element], lane,
                     {extend(value.bits, static_cast<int>(bytes), op.is_signed), value.origin});
      } else if (static_cast<Combination>(op.mode) != Combination::exchange) {
        use(context, op, lane, value, UndefinedUse::operand);
      }
    }
  }
}

void UndefinedValues::on_warp_sync(const Context& context, const Op& op, LaneMask lanes) {
  const Operands operands(*this, context);
  const auto& offered = warps_[context.warp_index].offered;
  const bool shuffles = op.opcode == Opcode::shfl;
  LaneMask undefined = 0;
  for (const int lane : EachLane(context.participants))
    undefined |= offered[lane] ? lane_bit(lane) : 0;
  for (const int lane : EachLane(op.destination_count > 0 ? lanes : 0)) {
    const LaneMask present = members(context, op, lane);
    Undefined result;
    if (shuffles) {
      const int from = shuffle_source(context, op, lane).lane;
      result = from == lane || has_lane(present, from)
                   ? offered[from]
                   : Undefined{UINT32_MAX, number_of({.kind = OriginKind::absent_lane,
                                                      .line = context.line_of(op),
                                                      .lane = from})};
    } else if ((present & undefined) != 0) {
      result = computed(context, op, offered[std::countr_zero(present & undefined)]);
      if (op.instruction->has("ballot")) result.bits = present & undefined;
    }
    operands.set(op.destination[0], lane, result);
    if (op.destination_count > 1)
      operands.set(op.destination[1], lane, shuffles ? Undefined{} : result);
  }
}

void UndefinedValues::on_printf_read(const Context& context, const Op& op, int lane,
                                     uint32_t offset, uint32_t bytes) {
  use(context, op, lane, load_local(context, lane, offset, bytes), UndefinedUse::printed);
}

}  // namespace warpscope::sim
