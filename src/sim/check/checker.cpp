#include "sim/check/checker.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "sim/calls.h"
#include "sim/check/polling.h"

namespace warpscope::sim {
namespace {

using ViolationKind = Violation::Kind;
using ptx::Space;

/// A loop that has run off its array may never end.
constexpr uint32_t most_bad_accesses = 10'000;

// What some events cost beyond their instruction; see Checker::work.
constexpr uint64_t work_of_a_followed_lane = 1;
constexpr uint64_t work_of_a_local_access = 8;
constexpr uint64_t work_of_a_call = 128;
constexpr uint64_t work_of_a_collective = 16;
constexpr uint64_t work_of_an_mma = 1024;
constexpr uint64_t work_of_a_starting_warp = 16;

/// Ends a round of warps early, since one that is full of accesses can take seconds.
struct WorkLimitReached : std::exception {};

bool can_synchronize(const Op& op) {
  return op.ordering >= Ordering::is_volatile && op.ordering <= Ordering::release;
}

}  // namespace

Checker::Checker(const DeviceLaunch& launch, Device& device,
                 const std::set<uint32_t>& mixed_buffers, const SourceHints& hints,
                 uint64_t work_limit)
    : launch_(launch),
      global_(device.memory()),
      observers_(device.observers()),
      group_(launch),
      work_limit_(work_limit),
      order_(launch.block.volume()),
      flag_syncs_(order_),
      has_flags_(std::ranges::any_of(launch.program->ops, can_synchronize)),
      races_(launch, order_, flag_syncs_),
      barriers_(launch),
      undefined_(launch, std::bind_front(&Checker::report_use, this)),
      non_finite_(*launch.program, hints.math_lines, undefined_),
      aliases_(launch),
      has_diverged_(launch.program->ops.size()),
      buffers_(global_.first_region() + global_.buffer_count()) {
  observers_.add(*this);
  for (const uint32_t region : mixed_buffers) buffers_.at(region) = BufferState::followed;
  for (const Op& op : launch.program->ops)
    is_suspect_.push_back(hints.suspect_lines.contains(op.line));
}

Outputs Checker::outputs() {
  return {.counters = &counters_,
          .observer = observers_.entry(),
          .printed = &printed_,
          .grid_sync = GridSync::pauses};
}

void Checker::switch_block(size_t slot) {
  block_ = &group_.blocks()[slot];
  races_.switch_block(slot);
  barriers_.switch_block(slot);
  undefined_.switch_block(slot);
  aliases_.switch_block(slot);
}

void Checker::start_block() {
  barriers_.start_block();
  undefined_.start_block();
  aliases_.start_block();
  extra_work_ +=
      launch_.shared_bytes() / 256 +
      launch_.warp_count() * (work_of_a_starting_warp + launch_.program->routines.front().rows / 2);
}

void Checker::start_interval(uint64_t linear_index) {
  blocks_.push_back(linear_index);
  order_.start_block();
  flag_syncs_.start_block();
  non_finite_.start_block();
  if (printed_.size() >= most_printed_bytes / 2) printed_.resize(most_printed_bytes / 4);
  bad_accesses_ = 0;
  has_lost_stores_ = false;
  faulted_.reset();
}

bool Checker::run_interval(const std::stop_token& stop) {
  const auto is_over = [&] { return block_->has_finished() || block_->is_at_grid_barrier(); };
  bool hangs = false;
  try {
    while (!is_over() && work() < work_limit_) {
      check_cancelled(stop);
      block_->run_a_round(global_, outputs());
    }
    has_reached_limit_ = !is_over();
  } catch (const WorkLimitReached&) {
    has_reached_limit_ = true;
  } catch (const Fault& fault) {
    hangs = fault.finding().kind == FindingKind::hang;
    // A GPU would have stopped at the bad access, so what follows from it is not another mistake.
    if (bad_accesses_ == 0) {
      Violation violation{.finding = fault.finding()};
      if (faulted_) violation.parties = {{.mark = *faulted_}};
      add(std::move(violation));
    }
  }
  races_.end_block(is_over(), has_lost_stores_);
  return !hangs && !has_reached_limit_;
}

bool Checker::check_group(std::span<const Dim3> blocks, const std::stop_token& stop) {
  group_.restart(blocks);
  order_.start_group();
  for (bool is_first_interval = true;; is_first_interval = false) {
    std::optional<Violation::Party> waiting;
    std::optional<Violation::Party> ended;
    for (size_t slot = 0; slot < blocks.size(); ++slot) {
      const uint64_t index = launch_.grid.linear_of(blocks[slot]);
      switch_block(slot);
      start_interval(index);
      is_first_interval ? start_block() : block_->leave_grid_barrier(global_, outputs());
      if (!run_interval(stop)) return false;
      if (block_->is_at_grid_barrier()) {
        if (!waiting) waiting = {index, at_grid_barrier_};
      } else if (block_->has_finished()) {
        if (!ended) ended = Violation::Party{.block = index};
      } else {
        return true;  // The block has faulted.
      }
    }
    if (!waiting || !group_.is_whole_grid()) return true;
    if (ended) {
      violations_[{ViolationKind::skipped_grid_barrier, 0, 0, false}] = {
          .kind = ViolationKind::skipped_grid_barrier, .parties = {*waiting, *ended}};
      return true;
    }
    order_.pass_grid_barrier();
  }
}

SeenLines Checker::seen_lines() const {
  SeenLines seen = seen_;
  for (const Op& op : launch_.program->ops) {
    if (has_diverged_[op.pc]) seen.divergent_branches.insert(op.line);
  }
  return seen;
}

void Checker::add(Violation violation) {
  std::array<int, 2> lines{};
  for (size_t i = 0; i < violation.parties.size(); ++i) {
    violation.parties[i].block = blocks_.back();
    lines[i] = violation.parties[i].mark.line;
  }
  if (violation.kind == ViolationKind::skipped_barrier) lines[1] = 0;
  if (violation.kind == ViolationKind::partial_barrier) lines = {};
  // One unset value spoils everything that is computed from it, so findings are grouped by origin.
  if (const UndefinedOrigin& origin = violation.origin;
      violation.kind == ViolationKind::undefined_value) {
    if (origin.variable != nullptr) lines = {-origin.variable->line, 0};
    if (origin.variable == nullptr && origin.line != 0) lines = {origin.line, 0};
  }
  std::ranges::sort(lines);
  violations_.try_emplace({violation.kind, lines[0], lines[1], violation.is_only_copied},
                          std::move(violation));
}

MarkKind Checker::mark_kind_of(const Op& op, uint32_t thread) {
  const bool loads = op.role == Role::load;
  if (op.ordering == Ordering::relaxed || op.ordering == Ordering::release)
    return loads ? MarkKind::atomic_read : MarkKind::atomic_write;
  if (op.ordering != Ordering::is_volatile)
    return loads                                   ? MarkKind::read
           : op.ordering == Ordering::asynchronous ? MarkKind::async_write
                                                   : MarkKind::write;
  // A volatile store after a fence is how a flag is set.
  if (!loads) return order_.has_fenced(thread) ? MarkKind::atomic_write : MarkKind::volatile_write;
  const auto [known, is_new] = is_polling_.try_emplace(op.pc, false);
  if (is_new) known->second = is_polling(*launch_.program, op);
  return known->second ? MarkKind::atomic_read : MarkKind::volatile_read;
}

Mark Checker::mark_now(const Context& context, const Op& op, int lane) {
  const auto thread = static_cast<uint16_t>(context.warp_index * warp_size + lane);
  return {order_.now(),
          static_cast<uint32_t>(context.warp.executed),
          context.line_of(op),
          thread,
          op.role >= Role::load ? mark_kind_of(op, thread) : MarkKind::read,
          op.is_block_scoped};
}

bool Checker::is_followed(const Op& op, const MemoryAccess& access) {
  if (access.space != Space::global) return true;
  const uint32_t region = region_of(access.address(0));
  BufferState& use = buffers_[region];
  if (use == BufferState::followed) return true;
  if (op.role != Role::load && use == BufferState::only_read) throw ReadsWereMissed(region);
  use = op.role == Role::load ? BufferState::only_read : BufferState::followed;
  return use == BufferState::followed;
}

void Checker::note_flag_sync(const Op& op, const MemoryAccess& access, uint32_t warp,
                             const Mark& mark) {
  // Most volatile loads read data, but any volatile store may set a flag.
  if (mark.kind != MarkKind::atomic_read && mark.kind != MarkKind::atomic_write) {
    if (mark.kind == MarkKind::volatile_write)
      flag_syncs_.note_flag_set(access.address(0), mark.line, warp, access.lanes);
    return flag_syncs_.note_data(mark.line, warp, access.lanes);
  }
  if (op.role != Role::store)
    flag_syncs_.note_flag_read(access.address(0), mark.line, warp, access.lanes);
  if (op.role != Role::load)
    flag_syncs_.note_flag_set(access.address(0), mark.line, warp, access.lanes);
}

void Checker::on_memory_access(const Context& context, const Op& op, const MemoryAccess& access) {
  if (launch_.is_cooperative() &&
      region_of(access.address(0)) == region_of(*launch_.grid_barrier)) {
    at_grid_barrier_ = mark_now(context, op, std::countr_zero(access.lanes));
    seen_.barriers[static_cast<size_t>(RaceScope::grid)].insert(at_grid_barrier_.line);
    return;
  }
  if (work() >= work_limit_) throw WorkLimitReached();
  extra_work_ += work_of_a_local_access;
  barriers_.note_work(context, op, access.lanes);
  undefined_.on_memory_access(context, op, access);
  if (access.space == Space::shared && aliases_.has_several_names()) {
    if (auto violation = aliases_.note(context, op, access, mark_now(context, op, 0)))
      add(std::move(*violation));
  }
  if (!is_followed(op, access)) return;
  const uint32_t warp = context.warp_index;
  extra_work_ += work_of_a_followed_lane * std::popcount(access.lanes) * ceil_div(access.width, 4);
  if (can_synchronize(op) && op.role != Role::store) {
    for (const int lane : EachLane(access.lanes))
      order_.read_flag(access.address(lane), warp * warp_size + lane, op.acquires,
                       op.is_block_scoped);
  }
  // A warp loads and stores a matrix as one, so its lanes meet before and after.
  const auto meet = [&] {
    if (op.ordering == Ordering::whole_warp)
      order_.pass_warp_barrier(warp, all_lanes, all_lanes, true);
  };
  meet();
  const Mark mark = mark_now(context, op, std::countr_zero(access.lanes));
  races_.note(context, op, access, mark);
  if (has_flags_) note_flag_sync(op, access, warp, mark);
  meet();
  if (op.ordering == Ordering::release) order_.fence(warp, access.lanes, !op.is_block_scoped);
  if (can_synchronize(op) && op.role != Role::load && order_.release(warp, access.lanes)) {
    for (const int lane : EachLane(access.lanes)) {
      order_.set_flag(access.address(lane), op.is_block_scoped);
      // The lanes of one atomic instruction take their turns too.
      if (op.role == Role::atomic && access.lanes != lane_bit(lane))
        order_.read_flag(access.address(lane), warp * warp_size + lane, op.acquires,
                         op.is_block_scoped);
    }
  }
}

bool Checker::on_bad_access(const Context& context, const Op& op, const BadAccess& bad) {
  const MemoryAccess& access = bad.access;
  const std::vector<TaggedArray>& arrays = launch_.program->arrays;
  add({.kind = bad.is_outside ? ViolationKind::out_of_bounds : ViolationKind::misaligned,
       .parties = {{.mark = mark_now(context, op, bad.lane)}},
       .space = access.space,
       .address = access.address(bad.lane),
       .width = access.width,
       .array = access.array - 1 < arrays.size() ? &arrays[access.array - 1] : nullptr,
       .offset = static_cast<int32_t>(access.low.word[bad.lane] - bad.begin),
       .array_bytes = bad.end - bad.begin});
  has_lost_stores_ = has_lost_stores_ || (access.space == Space::shared && op.role != Role::load);
  return ++bad_accesses_ < most_bad_accesses;
}

void Checker::on_fault(const Context& context, const Op& op, int lane) {
  faulted_ = mark_now(context, op, lane);
}

void Checker::on_local_access(const Context& context, const Op& op, const MemoryAccess& access) {
  extra_work_ += work_of_a_local_access * op.count;
  undefined_.on_memory_access(context, op, access);
}

void Checker::on_instruction(const Context& context, const Op& op, LaneMask lanes, LaneMask taken) {
  if (op.flow == Flow::branch && op.guard != true_predicate) {
    barriers_.note_work(context, op, lanes);
    if (taken != 0 && taken != lanes) has_diverged_[op.pc] = true;
  }
  if (op.flow == Flow::call) extra_work_ += work_of_a_call;
  if (op.role == Role::multiply_matrices) extra_work_ += work_of_an_mma;
  if (op.flow == Flow::leave && taken != 0) note_recursion(context, op, taken);
  if (is_suspect_[op.pc] && taken != 0) {
    is_suspect_[op.pc] = false;
    suspects_.try_emplace(op.line, blocks_.back(), mark_now(context, op, std::countr_zero(taken)));
  }
  if (!has_found_non_finite_) non_finite_.on_instruction(context, op, taken);
  undefined_.on_instruction(context, op, lanes, taken);
}

void Checker::on_printf_read(const Context& context, const Op& op, int lane, uint32_t offset,
                             uint32_t bytes) {
  undefined_.on_printf_read(context, op, lane, offset, bytes);
}

void Checker::report_use(const Context& context, const Op& op, int lane,
                         const UndefinedOrigin& origin, UndefinedUse use,
                         std::optional<uint64_t> copied_to) {
  const bool is_not_finite = origin.kind == UndefinedOrigin::Kind::not_finite;
  if (is_not_finite && std::exchange(has_found_non_finite_, true)) return;
  extra_work_ += work_of_a_local_access;
  add({.kind = is_not_finite ? ViolationKind::not_finite : ViolationKind::undefined_value,
       .parties = {{.mark = mark_now(context, op, lane)}},
       .space = copied_to ? Space::global : Space::generic,
       .address = copied_to.value_or(0),
       .is_only_copied = copied_to.has_value(),
       .origin = origin,
       .use = use,
       .further_lines = {origin.line}});
}

void Checker::note_recursion(const Context& context, const Op& op, LaneMask lanes) {
  const Frame& frame = context.warp.frames[context.path.frame];
  if (frame.depth <= deepest_frame_ && frame.first_local_byte <= highest_frame_) return;
  deepest_frame_ = std::max(deepest_frame_, frame.depth);
  highest_frame_ = std::max(highest_frame_, frame.first_local_byte);
  const uint64_t bytes = recursive_stack_bytes(context);
  if (bytes <= (deepest_stack_ ? deepest_stack_->array_bytes : default_stack_bytes)) return;
  Mark mark = mark_now(context, op, std::countr_zero(lanes));
  if (const int line = launch_.program->ops[frame.call_pc].line; line != 0) mark.line = line;
  deepest_stack_ = Violation{
      .kind = ViolationKind::deep_stack, .parties = {{blocks_.back(), mark}}, .array_bytes = bytes};
}

void Checker::on_fence(const Context& context, const Op& op, LaneMask lanes) {
  const bool for_device = op.ordering == Ordering::device_fence;
  if (op.acquires) order_.acquire_by_fence(context.warp_index, lanes, for_device);
  if (op.releases) order_.fence(context.warp_index, lanes, for_device);
}

void Checker::on_async_complete(const Context& /*context*/, const AsyncOperation& operation,
                                LaneMask lanes, AsyncCompletion how) {
  races_.complete(operation, lanes, how);
}

void Checker::look_for_absent_lanes(const Context& context, const Op& op, LaneMask lanes) {
  const LaneMask absent = context.path.awaited & ~context.participants;
  for (Path path : context.warp.paths) {
    path.lanes &= absent;
    if (path.lanes == 0 || path.wait == Wait::nothing) continue;
    add({.kind = ViolationKind::absent_lane,
         .parties = {{.mark = mark_now(context, op, std::countr_zero(lanes))},
                     {.mark = mark_of(*launch_.program, context.warp, context.warp_index, path)}}});
  }
}

void Checker::on_warp_sync(const Context& context, const Op& op, LaneMask lanes) {
  extra_work_ += work_of_a_collective;
  if (op.ordering == Ordering::warp_barrier)
    seen_.barriers[static_cast<size_t>(RaceScope::warp)].insert(context.line_of(op));
  look_for_absent_lanes(context, op, lanes);
  undefined_.on_warp_sync(context, op, lanes);
  for (const int lane : EachLane(lanes)) {
    if (has_lane(static_cast<LaneMask>(context.value(op.source[0], lane)), lane)) continue;
    add({.kind = ViolationKind::outside_own_mask,
         .parties = {{.mark = mark_now(context, op, lane)}}});
    break;
  }
  // A warp may be divided into tiles, each with a mask of its own.
  while (lanes != 0) {
    const int first = std::countr_zero(lanes);
    const auto mask = static_cast<LaneMask>(context.value(op.source[0], first));
    const LaneMask partners = (mask & context.participants) | lane_bit(first);
    order_.share_flags(context.warp_index, lanes & partners, partners);
    const bool is_whole = partners == context.warp.live;
    op.ordering == Ordering::warp_barrier
        ? order_.pass_warp_barrier(context.warp_index, lanes & partners, partners, is_whole)
        : order_.exchange(context.warp_index, partners, is_whole);
    lanes &= ~partners;
  }
}

void Checker::on_barrier_arrive(const Context& context, const Op& op, LaneMask lanes) {
  if (context.value(op.source[1], std::countr_zero(lanes)) == 0) {
    seen_.barriers[static_cast<size_t>(RaceScope::block)].insert(context.line_of(op));
    return;
  }
  // A barrier for some of the threads acts as a flag that each of them sets.
  order_.fence(context.warp_index, lanes, false);
  order_.release(context.warp_index, lanes);
}

void Checker::on_barrier_complete(const Block& block, uint32_t number, bool is_for_all) {
  if (is_for_all) {
    if (auto violation = barriers_.check(block, number)) add(std::move(*violation));
    return order_.pass_barrier();
  }
  for (uint32_t warp = 0; warp < block.warps().size(); ++warp) {
    for (const Path& path : block.warps()[warp].paths) {
      if (path.wait != Wait::barrier || path.awaited != number) continue;
      for (const int lane : EachLane(path.lanes)) order_.acquire(warp * warp_size + lane);
    }
  }
}

std::vector<Violation> Checker::violations() const {
  std::vector<Violation> all;
  all.reserve(violations_.size());
  int first_replaced = INT_MAX;
  for (const auto& [line, party] : suspects_) {
    if (undefined_.has_reached(line)) continue;
    first_replaced = std::min(first_replaced, line);
    all.push_back(
        {.kind = ViolationKind::undefined_value, .parties = {party}, .origin = {.line = line}});
  }
  std::set<int> undefined_addresses;
  for (const auto& [key, violation] : violations_) {
    if (violation.kind == ViolationKind::undefined_value && violation.use == UndefinedUse::address)
      undefined_addresses.insert(violation.parties[0].mark.line);
  }
  for (const auto& [key, violation] : violations_) {
    // An unset pointer is 0 in the emulator, so the access through it is not a second error.
    if (violation.kind == ViolationKind::out_of_bounds && violation.array_bytes == 0 &&
        undefined_addresses.contains(violation.parties[0].mark.line))
      continue;
    // Where the compiler has replaced an unset variable, later values have lost its name. They are
    // consequences of the finding above.
    const bool follows = violation.kind == ViolationKind::undefined_value &&
                         violation.origin.kind == UndefinedOrigin::Kind::variable &&
                         violation.origin.variable == nullptr &&
                         violation.parties[0].mark.line > first_replaced;
    if (!follows) all.push_back(violation);
  }
  if (deepest_stack_) all.push_back(*deepest_stack_);
  const auto add_access = [&](ViolationKind kind, uint64_t address,
                              std::initializer_list<Mark> marks) -> Violation& {
    Violation& violation =
        all.emplace_back(Violation{.kind = kind,
                                   .space = is_in_shared(address) ? Space::shared : Space::global,
                                   .address = address});
    for (const Mark& mark : marks)
      violation.parties.push_back({blocks_[order_.block_number(mark.stamp)], mark});
    return violation;
  };
  for (const auto& race : races_.races())
    add_access(ViolationKind::race, race.address, {race.earlier, race.later}).race = race.facts;
  for (const auto& [line, unset] : races_.unset_reads())
    add_access(ViolationKind::uninitialized_read, unset.address, {unset.read}).is_only_copied =
        !undefined_.uses_shared_read(line);
  return all;
}

}  // namespace warpscope::sim
