#include "model/time/access_costs.h"

#include <algorithm>
#include <bit>

#include "arch/banks.h"
#include "arch/coalescing.h"

namespace warpscope::model {

uint32_t append_lines(const arch::WarpAccess& access, std::vector<LineTouch>& lines) {
  const size_t first = lines.size();
  uint64_t highest = 0;
  uint64_t last_sector = UINT64_MAX;
  for (const int lane : EachLane(access.lanes)) {
    const uint64_t sector = access.address[lane] / arch::sector_bytes;
    if (sector == last_sector) continue;
    last_sector = sector;
    const uint64_t line = sector / 4;
    // Ascending addresses, which are the usual case, need no search.
    size_t end = line > highest ? first : lines.size();
    while (end > first && lines[end - 1].line != line) --end;
    if (end == first) {
      lines.push_back({line, 0});
      end = lines.size();
      highest = std::max(highest, line);
    }
    lines[end - 1].sectors |= 1U << (sector % 4);
  }
  return lines.size() - first;
}

uint32_t store_packets(const arch::WarpAccess& access, std::span<const LineTouch> lines) {
  uint32_t sectors = 0;
  for (const LineTouch& touch : lines) sectors += std::popcount(uint64_t{touch.sectors});
  const bool fills = std::popcount(access.lanes) * access.width >= sectors * arch::sector_bytes;
  return sectors + (fills ? 0 : lines.size());
}

AtomicCollisions collisions_of(const arch::WarpAccess& access) {
  std::array<uint64_t, warp_size> sorted{};
  std::array<int, 32> by_bank{};
  AtomicCollisions collisions;
  size_t count = 0;
  for (const int lane : EachLane(access.lanes)) {
    const uint64_t address = sorted[count++] = access.address[lane];
    collisions.on_a_bank =
        std::max(collisions.on_a_bank, ++by_bank[address / arch::bank_bytes % 32]);
  }
  std::ranges::sort(std::span(sorted).first(count));
  int alike = 0;
  for (size_t i = 0; i < count; ++i) {
    alike = i > 0 && sorted[i] == sorted[i - 1] ? alike + 1 : 1;
    const uint64_t sector = sorted[i] / arch::sector_bytes * arch::sector_bytes;
    auto& by_sector = collisions.by_sector;
    if (by_sector.empty() || by_sector.back().first != sector) by_sector.emplace_back(sector, 0);
    by_sector.back().second = std::max(by_sector.back().second, alike);
    collisions.on_a_word = std::max(collisions.on_a_word, alike);
  }
  return collisions;
}

}  // namespace warpscope::model
