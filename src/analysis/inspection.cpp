#include "analysis/inspection.h"

#include <ranges>

#include "arch/banks.h"
#include "arch/coalescing.h"
#include "base/stopwatch.h"

namespace warpscope {
namespace {

using Part = sim::Traffic (sim::Counters::*)() const;

/// Returns the line with the most excess sectors or conflicts. If no line has any, it returns the
/// line with the most requests.
int most_telling_line(const sim::BlockTrace& trace, Part part) {
  return line_with_most(trace, [&](const sim::Counters& line) {
    const sim::Traffic traffic = (line.*part)();
    return static_cast<double>(traffic.excess) + static_cast<double>(traffic.requests) * 1e-9;
  });
}

/// Returns the costliest of the requests that the current line made up to `latest`. A line such as
/// `sum += A[…] * B[…]` makes several requests.
sim::TracedRequest costliest_of_line(const sim::Moment& moment, const sim::TracedRequest& latest) {
  constexpr int most_on_a_line = 4;
  const arch::Generation& generation = moment.state.launch().generation;
  const bool in_shared = is_shared(latest.request.channel);
  const auto cost = [&](const sim::TracedRequest& access) -> uint32_t {
    return in_shared ? schedule_banks(generation.banks(), access.request.access).wavefronts
                     : sectors_moved(generation.coalescing(), access.request.access);
  };
  const sim::TracedRequest* costliest = &latest;
  int seen = 0;
  for (const sim::TracedRequest& access : moment.accesses | std::views::reverse) {
    const sim::Channel channel = access.request.channel;
    if (access.warp != latest.warp || !(in_shared ? is_shared(channel) : is_global(channel)))
      continue;
    if (access.line != latest.line || seen == most_on_a_line) break;
    ++seen;
    if (cost(access) > cost(*costliest)) costliest = &access;
  }
  return *costliest;
}

/// Returns the line with the most inactive lanes, or `otherwise` if no line has any.
int most_divergent_line(const sim::BlockTrace& trace, int otherwise) {
  const int line = line_with_most(trace, [](const sim::Counters& counters) {
    return static_cast<double>(counters.instructions * warp_size - counters.active_lanes);
  });
  return line > 0 ? line : otherwise;
}

/// Returns the visits to a line from the start of the trace, or from `phase` onwards if the trace
/// is long.
std::vector<LineVisit> visits_of(const sim::BlockTrace& trace, int line, size_t phase) {
  constexpr size_t most_visits = 10;
  constexpr uint64_t reach = 40'000;
  const uint64_t start = trace.length() <= reach ? 0 : trace.phase_start(phase);
  std::vector<LineVisit> visits;
  trace.search_forward(
      start, [&](const sim::BlockTrace::Summary& part) { return part.on_line(line) != 0; },
      [&](uint64_t at, const sim::Event& event) {
        if (event.line != line) return at > start + reach;
        if (const size_t now = trace.phase_at(at + 1);
            visits.empty() || visits.back().phase != now) {
          if (visits.size() == most_visits) return true;
          visits.push_back({now, std::vector<LaneMask>(trace.launch().warp_count())});
        }
        visits.back().warps[event.warp] |= event.lanes;
        return at > start + reach;
      });
  return visits;
}

}  // namespace

Inspection inspect(const Focus& focus, const BlockAnalysis& analysis, const sim::Moment& moment) {
  const sim::BlockTrace& trace = analysis.trace;
  const Dim3 block = analysis.launch->block;
  const auto thread = static_cast<uint32_t>(block.linear_of(block.nearest(focus.thread)));
  const uint64_t position = moment.state.position();
  Inspection inspection{.warp = thread / warp_size,
                        .centre = position,
                        .variables = variables_of(moment.state, thread)};

  const auto find = [&](const std::optional<sim::TracedRequest>& latest, Part part,
                        bool (*is_wanted)(sim::Channel)) {
    if (focus.line == 0 && latest) {
      return focus.stride == sim::Stride::instruction ? latest : costliest_of_line(moment, *latest);
    }
    if (latest && latest->line == focus.line && latest->position + 1 == position) return latest;
    const int line = focus.line > 0 ? focus.line : most_telling_line(trace, part);
    return access_on_line(trace, line, is_wanted, inspection.warp, position);
  };
  const sim::Tracer::WarpNotes& notes = moment.state.notes()[inspection.warp];
  inspection.global = find(notes.last_global, &sim::Counters::global, sim::is_global);
  inspection.shared = find(notes.last_shared, &sim::Counters::shared, sim::is_shared);

  const int line = focus.line != worst_line ? focus.line : most_divergent_line(trace, 0);
  if (line > 0)
    inspection.centre = visit_of_line(trace, line, inspection.warp, position).value_or(position);
  constexpr size_t stretches_each_way = 16;
  inspection.stretches =
      stretches_around(trace, inspection.warp, inspection.centre, stretches_each_way);
  if (!focus.all_warps) return inspection;
  const int nearest = inspection.stretches.empty() ? 0 : inspection.stretches.back().line;
  inspection.visited_line = line > 0 ? line : most_divergent_line(trace, nearest);
  inspection.visits = visits_of(trace, inspection.visited_line, moment.phase);
  return inspection;
}

AccessHistory answer(const BlockAnalysis& analysis, sim::Location location, uint64_t position,
                     const std::stop_token& stop) {
  AccessHistory own{location, analysis.request.block,
                    history_of(analysis.trace, location, position, stop)};
  const auto element = location.in_shared ? std::nullopt : analysis.element_at(location.address);
  if (own.history.write || !element || !analysis.launch->allocations[element->allocation].is_output)
    return own;

  const Launch& launch = *analysis.launch;
  const auto start_of = [&](Dim3 block) {
    return sim::Tracer(analysis.loaded.launch, analysis.loaded.device.memory(), block,
                       analysis.request.order);
  };
  const uint64_t blocks = launch.grid.volume();
  const uint64_t likely =
      launch.coverage
          ? launch.grid.linear_of(launch.grid.nearest(launch.coverage->block_of(element->cell)))
          : 0;
  const Stopwatch watch;
  for (uint64_t tried = 0; tried < blocks && watch.seconds() < 5; ++tried) {
    const Dim3 block = launch.grid.index_of((likely + tried) % blocks);
    if (!writes(start_of(block), location, stop)) continue;
    const sim::BlockTrace trace(start_of(block), stop);
    return {location, block, history_of(trace, location, trace.length(), stop)};
  }
  return own;
}

}  // namespace warpscope
