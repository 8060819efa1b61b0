#include "sim/check/barriers.h"

#include <algorithm>

#include "sim/flow.h"
#include "sim/ops/lanewise.h"

namespace warpscope::sim {
namespace {

/// The calls that led to `path`, from the kernel inwards, and then its own instruction.
std::vector<uint32_t> route_of(const Warp& warp, const Path& path) {
  std::vector<uint32_t> route{path.pc};
  for (const Frame* frame = &warp.frames[path.frame]; frame->depth > 0;
       frame = &warp.frames[frame->caller])
    route.push_back(frame->call_pc);
  std::ranges::reverse(route);
  return route;
}

}  // namespace

Mark mark_of(const Program& program, const Warp& warp, uint32_t warp_index, const Path& path) {
  return {.step = static_cast<uint32_t>(warp.executed),
          .line = warp.line_of(program, path),
          .thread = static_cast<uint16_t>(warp_index * warp_size + std::countr_zero(path.lanes))};
}

BarrierChecker::BarrierChecker(const DeviceLaunch& launch)
    : launch_(launch),
      has_barriers_(std::ranges::count(launch.program->ops, Flow::barrier, &Op::flow) > 0) {}

void BarrierChecker::start_block() {
  warps_.clear();
  for (auto left = static_cast<int>(launch_.block.volume()); left > 0; left -= warp_size)
    warps_.push_back({.present = first_lanes(left)});
}

void BarrierChecker::note_work(const Context& context, const Op& op, LaneMask lanes) {
  if (!has_barriers_) return;
  uint32_t pc = op.pc;
  const std::vector<Frame>& frames = context.warp.frames;
  for (const Frame* frame = &frames[context.path.frame]; frame->depth > 0;
       frame = &frames[frame->caller])
    pc = frame->call_pc;
  Row row;
  row.word.fill(pc);
  commit(warps_[context.warp_index].last_work, row, lanes);
}

std::optional<Violation> BarrierChecker::check(const Block& block, uint32_t number) {
  const Program& program = *launch_.program;
  Mark first;
  std::vector<uint32_t> first_route;
  for (uint32_t index = 0; index < block.warps().size(); ++index) {
    const Warp& warp = block.warps()[index];
    for (const Path& path : warp.paths) {
      if (path.wait != Wait::barrier || path.awaited != number) continue;
      const std::vector<uint32_t> route = route_of(warp, path);
      if (first_route.empty()) {
        first = mark_of(program, warp, index, path);
        first_route = route;
      }
      const auto [one, other] = std::ranges::mismatch(first_route, route);
      if (one == first_route.end() || other == route.end()) continue;
      return Violation{.kind = Violation::Kind::different_barriers,
                       .parties = {{.mark = first}, {.mark = mark_of(program, warp, index, path)}},
                       .further_lines = {program.ops[*one].line, program.ops[*other].line}};
    }
  }
  return first_route.empty() ? std::nullopt : find_absent_thread(block, first, first_route.front());
}

std::optional<Violation> BarrierChecker::find_absent_thread(const Block& block, const Mark& waiter,
                                                            uint32_t barrier_pc) {
  const std::vector<Op>& ops = launch_.program->ops;
  std::optional<Violation> partial;
  for (uint32_t index = 0; index < block.warps().size(); ++index) {
    const Warp& warp = block.warps()[index];
    for (const int lane : EachLane(std::exchange(warps_[index].present, warp.live) & ~warp.live)) {
      const uint32_t pc = warps_[index].last_work.word[lane];
      const bool skips = pc != 0 && lies_behind(barrier_pc, pc);
      if (!skips && partial) continue;
      const Mark absent{.step = static_cast<uint32_t>(warp.executed),
                        .line = skips ? ops[pc].line : 0,
                        .thread = static_cast<uint16_t>(index * warp_size + lane)};
      Violation violation{
          .kind = skips ? Violation::Kind::skipped_barrier : Violation::Kind::partial_barrier,
          .parties = {{.mark = waiter}, {.mark = absent}},
          .further_lines = {ops[barrier_pc].line}};
      if (skips) return violation;
      partial = std::move(violation);
    }
  }
  return partial;
}

bool BarrierChecker::lies_behind(uint32_t barrier_pc, uint32_t pc) {
  const auto [known, is_new] = behind_.try_emplace({barrier_pc, pc}, false);
  if (!is_new || pc == barrier_pc) return known->second;
  const Program& program = *launch_.program;
  const std::set<uint32_t> before =
      reachable(program, barrier_pc, [&](const Op& op) { return op.pc != pc; });
  const auto ends = [&](uint32_t at) { return program.ops[at].flow == Flow::leave; };
  known->second = before.contains(pc) && std::ranges::none_of(before, ends) &&
                  !reachable(program, pc).contains(barrier_pc);
  return known->second;
}

}  // namespace warpscope::sim
