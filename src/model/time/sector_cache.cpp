#include "model/time/sector_cache.h"

#include <algorithm>

#include "arch/coalescing.h"

namespace warpscope::model {

SectorCache::SectorCache(double bytes)
    : lines_(std::max<size_t>(static_cast<size_t>(bytes) / arch::line_bytes / ways, 1) * ways) {}

SectorCache::Lookup SectorCache::fetch(LineTouch touch, uint32_t round) {
  // Multiplying by the golden ratio spreads any stride evenly over the sets.
  const uint64_t hash = uint64_t{touch.line} * 0x9e3779b97f4a7c15U >> 32;
  const auto set = std::span(lines_).subspan((hash * (lines_.size() / ways) >> 32) * ways, ways);
  auto held = std::ranges::find(set, uint64_t{touch.line}, &Line::line);
  if (held == set.end()) {
    held = std::ranges::min_element(set, {}, &Line::used);
    *held = {.line = touch.line};
  }
  held->used = ++clock_;
  if (held->round != round) held->arriving = 0;
  held->round = round;
  const uint32_t missed = touch.sectors & ~held->present;
  held->present |= missed;
  held->arriving |= missed;
  return {missed, (held->arriving & touch.sectors) != 0};
}

}  // namespace warpscope::model
