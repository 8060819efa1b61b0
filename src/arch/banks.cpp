#include "arch/banks.h"

#include <algorithm>

namespace warpscope::arch {
namespace {

/// Serves a half-warp on compute capability 1.x. Each wavefront broadcasts one word, and serves one
/// lane from each of the other banks.
void serve_half_warp(const WarpAccess& access, LaneMask waiting, BankSchedule& schedule) {
  ++schedule.needed;
  for (const int first_wavefront = schedule.wavefronts; waiting != 0; ++schedule.wavefronts) {
    if (schedule.wavefronts > first_wavefront) schedule.late_lanes |= waiting;
    const uint64_t broadcast = access.address[std::countr_zero(waiting)] / bank_bytes;
    uint32_t busy_banks = 0;
    for (const int lane : EachLane(waiting)) {
      const uint64_t word = access.address[lane] / bank_bytes;
      if (word != broadcast && has_lane(busy_banks, word % 16)) continue;
      busy_banks |= lane_bit(word % 16);
      waiting &= ~lane_bit(lane);
      schedule.wavefront_of_lane[lane] = schedule.wavefronts;
    }
  }
}

/// Serves a group of lanes on compute capability 2.0 and later. In each wavefront, a bank delivers
/// one row to any number of lanes. Accesses are aligned, so two wide accesses conflict in all of
/// their banks or in none, and comparing their first words is enough.
void serve_group(const WarpAccess& access, LaneMask group, int row_shift, BankSchedule& schedule) {
  std::array<uint8_t, 32> depth{};
  std::array<std::array<uint32_t, warp_size>, 32> rows;
  int deepest = 0;
  for (const int lane : EachLane(group)) {
    const auto bank = access.address[lane] / bank_bytes % 32;
    const auto row = static_cast<uint32_t>(access.address[lane] >> row_shift);
    int wavefront = 0;
    while (wavefront < depth[bank] && rows[bank][wavefront] != row) ++wavefront;
    if (wavefront == depth[bank]) rows[bank][depth[bank]++] = row;
    schedule.wavefront_of_lane[lane] = schedule.wavefronts + wavefront;
    if (wavefront > 0) schedule.late_lanes |= lane_bit(lane);
    deepest = std::max(deepest, wavefront + 1);
  }
  ++schedule.needed;
  schedule.wavefronts += deepest;
}

/// Returns whether every lane has the same address as the lane `distance` away, wherever both are
/// active.
bool pairs_agree(const WarpAccess& access, int distance) {
  for (const int lane : EachLane(access.lanes)) {
    const int partner = lane ^ distance;
    if (has_lane(access.lanes, partner) && access.address[partner] != access.address[lane]) {
      return false;
    }
  }
  return true;
}

/// Returns how many lanes can be served together. A warp's wide accesses are split into groups.
int lanes_per_group(BankRule rule, const WarpAccess& access) {
  const int lanes = 128 / std::max(access.width, bank_bytes);
  if (lanes == warp_size) return lanes;
  const bool doubled =
      rule == BankRule::kepler || (rule == BankRule::modern && !access.store &&
                                   (pairs_agree(access, 1) || pairs_agree(access, 2)));
  return doubled ? 2 * lanes : lanes;
}

}  // namespace

BankSchedule schedule_banks(BankRule rule, const WarpAccess& access) {
  BankSchedule schedule;
  if (rule == BankRule::sixteen) {
    for_each_group(access.lanes, 16,
                   [&](LaneMask half) { serve_half_warp(access, half, schedule); });
    // A wide access is one request for each of its words, all with the same pattern.
    const int words = std::max(access.width / bank_bytes, 1U);
    schedule.wavefronts *= words;
    schedule.needed *= words;
    return schedule;
  }
  for_each_group(access.lanes, lanes_per_group(rule, access), [&](LaneMask group) {
    serve_group(access, group, rule == BankRule::kepler ? 8 : 7, schedule);
  });
  return schedule;
}

}  // namespace warpscope::arch
