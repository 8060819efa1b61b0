#include "program/outline.h"

#include <deque>

#include "program/program_run.h"

namespace warpscope {
namespace {

std::vector<Outline::Loop> find_loops(const std::vector<HostCall>& calls) {
  constexpr uint32_t longest_period = 200;
  constexpr uint32_t least_rounds = 3;
  constexpr uint32_t least_calls = 6;
  std::map<std::tuple<std::string_view, std::string_view, int, int>, uint32_t> numbers;
  std::vector<uint32_t> kinds;
  kinds.reserve(calls.size());
  for (const HostCall& call : calls)
    kinds.push_back(
        numbers
            .try_emplace({call.name, call.where.file, call.where.line, call.stream}, numbers.size())
            .first->second);

  std::vector<Outline::Loop> loops;
  for (uint32_t first = 0; first < kinds.size();) {
    Outline::Loop best{first};
    for (uint32_t period = 1; period <= longest_period && best.end() - first < 4 * longest_period;
         ++period) {
      uint32_t end = first + period;
      while (end < kinds.size() && kinds[end] == kinds[end - period]) ++end;
      const Outline::Loop loop{first, period, (end - first) / period};
      if (loop.rounds >= least_rounds && loop.end() > best.end()) best = loop;
    }
    first = best.end() - first >= least_calls ? loops.emplace_back(best).end() : first + 1;
  }
  return loops;
}

}  // namespace

Outline outline_of(const ProgramRun& run) {
  Outline outline{find_loops(run.calls), std::vector(run.calls.size(), UINT32_MAX),
                  std::vector<Outline::Lifetime>(run.allocations.size())};
  std::map<int, std::deque<uint32_t>> pending;
  for (uint32_t index = 0; index < run.calls.size(); ++index) {
    const HostCall& call = run.calls[index];
    for (const uint32_t allocation : call.allocations) {
      Outline::Lifetime& life = outline.lives[allocation];
      life.first = std::min(life.first, index);
      if (call.kind == HostCall::Kind::free) life.last = index;
    }
    if (call.stream >= 0) pending[call.stream].push_back(index);
    if (!call.holds_host) continue;
    const auto await = [&](uint32_t last) {
      for (auto& queue = pending[run.calls[last].stream]; !queue.empty() && queue.front() <= last;
           queue.pop_front())
        outline.awaited_at[queue.front()] = index;
    };
    await(index);
    for (const uint32_t earlier : call.after) await(earlier);
  }
  return outline;
}

}  // namespace warpscope
