#include "analysis/flow/dependencies.h"

#include <unordered_set>
#include <utility>

#include "sim/calls.h"

namespace warpscope {
namespace {

constexpr Dependencies::Set first_union = 1U << 31;

}  // namespace

std::optional<uint32_t> Dependencies::member_of(Set set) {
  return set != 0 && set < first_union ? std::optional(set - 1) : std::nullopt;
}

Dependencies::Set Dependencies::united(Set a, Set b) {
  // Even the union of a set with itself is a new set, because x + x is not a copy of x.
  if (a == 0) return b;
  if (b == 0) return a;
  unions_.emplace_back(a, b);
  return first_union + unions_.size() - 1;
}

std::vector<uint32_t> Dependencies::members(Set set, size_t most) const {
  std::vector<uint32_t> found;
  std::unordered_set<Set> seen{0};
  for (std::vector<Set> open{set}; !open.empty() && found.size() < most;) {
    const Set next = open.back();
    open.pop_back();
    if (!seen.insert(next).second) continue;
    if (next < first_union) {
      found.push_back(next - 1);
    } else {
      open.push_back(unions_[next - first_union].second);
      open.push_back(unions_[next - first_union].first);
    }
  }
  return found;
}

Dependencies::Set& Dependencies::of(const sim::Context& context, sim::Ref ref, int lane) {
  OfWarp& warp = warps_[context.warp_index];
  const sim::Frame& frame = context.warp.frames[context.path.frame];
  warp.registers.resize(std::max(warp.registers.size(), context.warp.registers.size()));
  warp.predicates.resize(std::max(warp.predicates.size(), context.warp.predicates.size()));
  if (ref.bank == sim::Bank::registers) return warp.registers[frame.first_row + ref.slot][lane];
  if (ref.bank == sim::Bank::predicates)
    return warp.predicates[frame.first_predicate + ref.slot][lane];
  return of_constant_ = 0;
}

Dependencies::Set& Dependencies::of_local(const sim::Context& context, uint32_t offset, int lane) {
  return warps_[context.warp_index].local[offset / 4 * warp_size + lane];
}

void Dependencies::replace_with_copies(const sim::Context& context, sim::Ref ref, int lane,
                                       Set set) {
  const Set old = std::exchange(of(context, ref, lane), set);
  const auto bits = static_cast<uint32_t>(context.value(ref, lane));
  Rows& rows = warps_[context.warp_index].registers;
  for (size_t row = 0; old != 0 && row < context.warp.registers.size(); ++row) {
    if (rows[row][lane] == old && context.warp.registers[row].word[lane] == bits)
      rows[row][lane] = set;
  }
}

void Dependencies::copy_local(const sim::Context& context, LaneMask lanes, uint32_t from,
                              uint32_t to, uint64_t bytes) {
  for (const int lane : EachLane(lanes)) {
    for (uint32_t done = 0; done < bytes; done += 4)
      of_local(context, to + done, lane) = of_local(context, from + done, lane);
  }
}

void Dependencies::call(const sim::Context& context, const sim::Op& op, int lane) {
  const sim::Program& program = *context.launch.program;
  const uint32_t index = program.routine_at(context.value(op.source[0], lane));
  if (index == 0) return;  // The address is not a function, so the call faults.
  const sim::Routine& routine = program.routines[index];
  const sim::Frame frame =
      frame_after(program, context.warp.frames[context.path.frame], index, lane_bit(lane));
  const std::vector<sim::Extent>& arguments = program.calls[op.target].arguments;
  for (size_t i = 0; i < std::min(arguments.size(), routine.function->parameters.size()); ++i) {
    copy_local(context, lane_bit(lane), context.first_local_byte + arguments[i].offset,
               frame.first_local_byte + routine.locals.at(routine.function->parameters[i]).offset,
               arguments[i].bytes);
  }
}

void Dependencies::leave(const sim::Context& context, LaneMask lanes) {
  const sim::Program& program = *context.launch.program;
  const sim::Frame& frame = context.warp.frames[context.path.frame];
  if (frame.depth == 0) return;
  const sim::Routine& routine = program.routines[frame.routine];
  const std::vector<sim::Extent>& results =
      program.calls[program.ops[frame.call_pc].target].results;
  for (size_t i = 0; i < std::min(results.size(), routine.function->results.size()); ++i) {
    copy_local(context, lanes,
               frame.first_local_byte + routine.locals.at(routine.function->results[i]).offset,
               context.warp.frames[frame.caller].first_local_byte + results[i].offset,
               results[i].bytes);
  }
}

void Dependencies::follow(const sim::Context& context, const sim::Op& op, LaneMask lanes) {
  if (op.flow == sim::Flow::leave) return leave(context, lanes);
  for (const int lane : EachLane(lanes)) {
    if (op.flow == sim::Flow::call) call(context, op, lane);
    if (op.destination_count == 0) continue;
    Set set = 0;
    for (int i = 0; i < op.source_count; ++i) {
      const bool is_passed_over =
          op.role == sim::Role::select && i == (context.value(op.source[2], lane) != 0 ? 1 : 0);
      if (!is_passed_over) set = united(set, of(context, op.source[i], lane));
    }
    for (int i = 0; i < op.destination_count; ++i) of(context, op.destination[i], lane) = set;
  }
}

}  // namespace warpscope
