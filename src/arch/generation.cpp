#include "arch/generation.h"

#include <fmt/format.h>

#include <array>

namespace warpscope::arch {
namespace {

// The figures come from NVIDIA's CUDA programming guides, from cuda_occupancy.h, and from
// arch_traits.h in NVIDIA/cccl.
// clang-format off
constexpr auto all_generations = std::to_array<Generation>({
  //   block  warps blocks regs  thread unit gran lanes KB  unit reserved schedulers
  { 10,  512, 24,  8,  8192, 124, 256, 2,   8,  16, 512,   16, 1},
  { 11,  512, 24,  8,  8192, 124, 256, 2,   8,  16, 512,   16, 1},
  { 12,  512, 32,  8, 16384, 124, 512, 2,   8,  16, 512,   16, 1},
  { 13,  512, 32,  8, 16384, 124, 512, 2,   8,  16, 512,   16, 1},
  { 20, 1024, 48,  8, 32768,  63,  64, 2,  32,  48, 128,    0, 2},
  { 30, 1024, 64, 16, 65536,  63, 256, 4, 192,  48, 256,    0, 4},
  { 35, 1024, 64, 16, 65536, 255, 256, 4, 192,  48, 256,    0, 4},
  { 50, 1024, 64, 32, 65536, 255, 256, 4, 128,  64, 256,    0, 4},
  { 52, 1024, 64, 32, 65536, 255, 256, 4, 128,  96, 256,    0, 4},
  { 60, 1024, 64, 32, 65536, 255, 256, 2,  64,  64, 256,    0, 2},
  { 61, 1024, 64, 32, 65536, 255, 256, 4, 128,  96, 256,    0, 4},
  { 70, 1024, 64, 32, 65536, 255, 256, 4,  64,  96, 256,    0, 4},
  { 75, 1024, 32, 16, 65536, 255, 256, 4,  64,  64, 256,    0, 4},
  { 80, 1024, 64, 32, 65536, 255, 256, 4,  64, 164, 128, 1024, 4},
  { 86, 1024, 48, 16, 65536, 255, 256, 4, 128, 100, 128, 1024, 4},
  { 89, 1024, 48, 24, 65536, 255, 256, 4, 128, 100, 128, 1024, 4},
  { 90, 1024, 64, 32, 65536, 255, 256, 4, 128, 228, 128, 1024, 4},
  {100, 1024, 64, 32, 65536, 255, 256, 4, 128, 228, 128, 1024, 4},
  {120, 1024, 48, 24, 65536, 255, 256, 4, 128, 100, 128, 1024, 4},
});
// clang-format on

}  // namespace

CoalescingRule Generation::coalescing() const {
  if (capability < 12) return CoalescingRule::in_order;
  if (capability < 20) return CoalescingRule::segments;
  // 3.x and 5.x bypass L1 for ordinary global loads, which then move sectors.
  return capability < 30 ? CoalescingRule::lines : CoalescingRule::sectors;
}

BankRule Generation::banks() const {
  if (capability < 20) return BankRule::sixteen;
  if (capability < 30) return BankRule::fermi;
  return capability < 50 ? BankRule::kepler : BankRule::modern;
}

int Generation::shared_per_block() const {
  const int whole = shared_kb_per_sm * 1024;
  return capability < 70 ? std::min(whole, 48 * 1024) : whole - shared_reserved;
}

std::string Generation::capability_text() const {
  return fmt::format("{}.{}", capability / 10, capability % 10);
}

std::span<const Generation> generations() { return all_generations; }

std::optional<Generation> find_generation(int capability) {
  for (const Generation& generation : all_generations) {
    if (generation.capability == capability) return generation;
  }
  return std::nullopt;
}

Generation nearest_generation(int capability) {
  Generation nearest = all_generations.front();
  for (const Generation& generation : all_generations) {
    if (generation.capability <= capability) nearest = generation;
  }
  nearest.capability = capability;
  return nearest;
}

}  // namespace warpscope::arch
