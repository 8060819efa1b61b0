#include "model/time/l1_model.h"

#include <bit>

#include "arch/coalescing.h"
#include "model/time/sector_cache.h"

namespace warpscope::model {
namespace {

/// Calls `visit(request, lines)` for every request of a wave. In each round, every warp issues the
/// requests of one stage, and `round` is incremented.
template <class Visit>
void take_turns(const std::vector<const BlockRecord*>& wave, uint32_t& round, Visit visit) {
  std::vector<std::pair<const BlockRecord*, std::span<const Request>>> warps;
  for (const BlockRecord* const block : wave) {
    for (const WarpTrace& warp : block->warps) warps.emplace_back(block, warp.requests);
  }
  while (std::erase_if(warps, [](const auto& warp) { return warp.second.empty(); }),
         !warps.empty()) {
    ++round;
    for (auto& [block, left] : warps) {
      for (const uint32_t stage = left.front().stage; !left.empty() && left.front().stage <= stage;
           left = left.subspan(1))
        visit(left.front(),
              std::span(block->lines).subspan(left.front().first_line, left.front().line_count));
    }
  }
}

}  // namespace

std::vector<MissRates> l1_miss_rates(const SampledLaunch& sampled, const Samples& samples,
                                     double l1_bytes, double waves) {
  SectorCache cache(l1_bytes);
  std::vector<MissRates> asked(sampled.sites.size(), {0, 0, 0});
  std::vector<MissRates> missed = asked;
  uint32_t round = 0;
  for (const auto& wave : samples.waves) {
    // The last sampled wave represents all later waves.
    const auto before = static_cast<double>(samples.waves.size() - 1);
    const double weight = &wave == &samples.waves.back() ? std::max(waves - before, 1.0) : 1;
    take_turns(wave, round, [&](const Request& request, std::span<const LineTouch> lines) {
      if (!sampled.sites[request.site].is_cached) return;
      bool is_late = false;
      for (const LineTouch touch : lines) {
        const SectorCache::Lookup lookup = cache.fetch(touch, round);
        missed[request.site].sectors += weight * std::popcount(lookup.missed);
        missed[request.site].lines += lookup.missed != 0 ? weight : 0;
        is_late = is_late || lookup.is_late;
      }
      missed[request.site].requests += is_late ? weight : 0;
      asked[request.site].sectors += weight * request.sectors;
      asked[request.site].lines += weight * request.line_count;
      asked[request.site].requests += weight;
    });
  }
  std::vector<MissRates> rates(asked.size());
  for (size_t site = 0; site < rates.size(); ++site) {
    // Only loads can hit. A store leaves a copy in L1, but always goes on to L2.
    if (asked[site].requests == 0 || sampled.sites[site].role != sim::Role::load) continue;
    rates[site] = {missed[site].sectors / asked[site].sectors,
                   missed[site].lines / asked[site].lines,
                   missed[site].requests / asked[site].requests};
  }
  return rates;
}

double fetches_per_sector(const SampledLaunch& sampled, const Samples& samples, double bytes) {
  size_t all_lines = 0;
  for (const BlockRecord* const block : samples.waves.front()) all_lines += block->lines.size();
  const double ample =
      static_cast<double>(std::min<size_t>(2 * all_lines, 1 << 20)) * arch::line_bytes;
  if (bytes >= ample) return 1;
  const auto misses_in = [&](double room) {
    SectorCache cache(room);
    double misses = 1;
    uint32_t round = 0;
    take_turns(samples.waves.front(), round, [&](const Request& request, auto lines) {
      if (sampled.sites[request.site].is_local()) return;
      for (const LineTouch touch : lines) misses += std::popcount(cache.fetch(touch, round).missed);
    });
    return misses;
  };
  return std::max(misses_in(bytes) / misses_in(ample), 1.0);
}

}  // namespace warpscope::model
