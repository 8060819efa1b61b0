#include "sim/trace/moment.h"

namespace warpscope::sim {
namespace {

/// How far a picture looks around its position, so that it is always quick.
constexpr uint64_t reach = 40'000;

/// Searches from `position`, and if that finds nothing, from the start.
template <class Search>
std::optional<uint64_t> from_here_or_start(uint64_t position, Search search) {
  const auto found = search(position);
  return found || position == 0 ? found : search(0);
}

}  // namespace

Moment moment_at(const BlockTrace& trace, uint64_t position) {
  position = std::min(position, trace.length());
  const size_t phase = trace.phase_at(position);
  Moment moment{
      trace.state_at(std::max(trace.phase_start(phase), position - std::min(position, reach))),
      phase};
  moment.is_whole_phase = moment.state.position() == trace.phase_start(phase);
  for (const Tracer::WarpNotes& notes : moment.state.notes()) {
    for (const uint32_t bits : notes.sum.word)
      moment.sums_before.push_back(std::bit_cast<float>(bits));
  }
  Factors factors{};
  while (moment.state.position() < position) {
    const Event event = moment.state.step(nullptr, &factors);
    if (event.channel && event.channel != Channel::local) {
      moment.accesses.push_back(
          {moment.state.request(), moment.state.position() - 1, event.line, event.warp});
    }
    if (event.effect.multiplies)
      moment.multiplications.push_back({factors, event.lanes, event.warp});
  }
  return moment;
}

std::optional<TracedRequest> access_on_line(const BlockTrace& trace, int line,
                                            bool (*is_wanted)(Channel), uint32_t warp,
                                            uint64_t position) {
  if (static_cast<size_t>(line) >= trace.by_line().size()) return std::nullopt;
  uint64_t requests = 0;
  for (size_t channel = 0; channel < channel_count; ++channel) {
    if (is_wanted(static_cast<Channel>(channel)))
      requests += trace.by_line()[line].traffic[channel].requests;
  }
  if (requests == 0) return std::nullopt;

  const auto worst_of_visit = [&](LaneMask warps, uint64_t from) {
    std::optional<uint64_t> worst;
    int most_excess = -1;
    uint64_t looked_at = 0;
    trace.search_forward(
        from,
        [&](const BlockTrace::Summary& part) { return worst || (part.on_line(line) & warps) != 0; },
        [&](uint64_t at, const Event& event) {
          if (++looked_at > reach) return true;
          if (!has_lane(warps, event.warp)) return false;
          if (event.line == line && event.channel && is_wanted(*event.channel) &&
              event.excess > most_excess) {
            worst = at;
            most_excess = event.excess;
            warps = lane_bit(event.warp);
          }
          return worst && event.ends_line;
        });
    return worst;
  };
  for (const LaneMask warps : {lane_bit(warp), all_lanes}) {
    const auto found =
        from_here_or_start(position, [&](uint64_t from) { return worst_of_visit(warps, from); });
    if (!found) continue;
    Tracer state = trace.state_at(*found);
    const Event event = state.step();
    return TracedRequest{state.request(), *found, line, event.warp};
  }
  return std::nullopt;
}

std::deque<Stretch> stretches_around(const BlockTrace& trace, uint32_t warp, uint64_t position,
                                     size_t count) {
  std::deque<Stretch> stretches;
  const auto wanted = [&](const BlockTrace::Summary& part) { return has_lane(part.ran, warp); };
  for (const bool forward : {false, true}) {
    const size_t most = stretches.size() + count;
    uint64_t looked_at = 0;
    const auto visit = [&](uint64_t at, const Event& event) {
      if (++looked_at > reach) return true;
      if (event.warp != warp) return false;
      Stretch* last = nullptr;
      if (!stretches.empty()) last = forward ? &stretches.back() : &stretches.front();
      if (last == nullptr || last->line != event.line || last->lanes != event.lanes) {
        if (stretches.size() == most) return true;
        const Stretch fresh{event.line, event.lanes, at, 0};
        last = forward ? &stretches.emplace_back(fresh) : &stretches.emplace_front(fresh);
      }
      last->position = std::min(last->position, at);
      ++last->instructions;
      return false;
    };
    forward ? trace.search_forward(position, wanted, visit)
            : trace.search_backward(position, wanted, visit);
  }
  return stretches;
}

std::optional<uint64_t> visit_of_line(const BlockTrace& trace, int line, uint32_t warp,
                                      uint64_t position) {
  const LaneMask whole =
      first_lanes(static_cast<int>(trace.launch().block.volume() - warp * warp_size));
  return from_here_or_start(position, [&](uint64_t from) {
    std::optional<uint64_t> best;
    trace.search_forward(
        from,
        [&](const BlockTrace::Summary& part) { return best || has_lane(part.on_line(line), warp); },
        [&](uint64_t at, const Event& event) {
          const bool is_visit = event.warp == warp && event.line == line;
          if (is_visit && (!best || event.lanes != whole)) best = at;
          return best && ((is_visit && event.lanes != whole) || at - *best > reach / 4);
        });
    return best;
  });
}

}  // namespace warpscope::sim
