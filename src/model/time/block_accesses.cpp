// What a sampled block's accesses to memory cost, and which lines they touch.

#include <algorithm>

#include "arch/banks.h"
#include "arch/coalescing.h"
#include "model/time/block_sample.h"

namespace warpscope::model {
namespace {

/// Nsight Compute counts under two passes for a whole cp.async.cg, whatever it moves.
bool goes_past_l1(const sim::Op& op) {
  return op.ordering == sim::Ordering::asynchronous && op.instruction->has("cg");
}

constexpr int tags_a_pass = 4;
constexpr int texels_a_pass = 4;
constexpr uint64_t slice_bytes = 512;  // that lie together in one slice of L2

arch::WarpAccess access_of(const sim::Op& op, const sim::MemoryAccess& group, uint32_t width) {
  arch::WarpAccess access{
      .lanes = group.lanes, .width = width, .store = op.role != sim::Role::load};
  for (int lane = 0; lane < warp_size; ++lane)
    access.address[lane] = group.address(lane) & ~uint64_t{width - 1};
  return access;
}

bool is_real(const sim::Op& op) {
  const std::vector<ptx::Type> types = op.instruction->types();
  return !types.empty() && is_float(types.back());
}

}  // namespace

int BlockSample::passes_of(const sim::Op& op, const sim::MemoryAccess& group, uint32_t width) {
  // Moving all addresses by the same whole words changes no conflict.
  const uint32_t origin = group.least & ~(std::max(width, arch::bank_bytes) - 1);
  sim::Row offsets;
  for (int lane = 0; lane < warp_size; ++lane) offsets.word[lane] = group.low.word[lane] - origin;
  Pattern& last = patterns_[op.pc];
  if (last.lanes != group.lanes || last.offsets != offsets) {
    last = {offsets, group.lanes,
            schedule_banks(sampled_.gpu.generation.banks(), access_of(op, group, width)).passes};
  }
  return last.passes;
}

void BlockSample::spend_passes(StageBuilder& stages, const sim::Op& op, double passes) {
  const auto cycles = static_cast<float>(std::max(passes * sampled_.constants.pass_cycles,
                                                  warp_size / sampled_.constants.access_lanes));
  stages.stage().work[Unit::l1] += cycles;
  record_.instructions[op.pc].l1_cycles += cycles;
}

void BlockSample::on_memory_access(const sim::Context& context, const sim::Op& op,
                                   const sim::MemoryAccess& group) {
  if (!op.counted) return;
  if (group.space == ptx::Space::shared) {
    StageBuilder& stages = warps_[context.warp_index].stages;
    record_.instructions[op.pc].is_shared = true;
    return op.role == sim::Role::atomic ? update_shared(stages, op, group)
                                        : access_shared(stages, op, group);
  }
  // Without L1 in the way, only the words for the registers take passes.
  const int words = static_cast<int>(ceil_div(group.width, arch::bank_bytes));
  const int passes =
      sampled_.constants.l1_kb > 0 && !goes_past_l1(op) ? passes_of(op, group, group.width) : 0;
  const bool fills_registers =
      op.role == sim::Role::load && op.ordering != sim::Ordering::asynchronous;
  request(context.warp_index, op, access_of(op, group, group.width),
          std::max(passes, fills_registers ? words : 1));
}

void BlockSample::access_shared(StageBuilder& stages, const sim::Op& op,
                                const sim::MemoryAccess& group) {
  const MachineOp& made = sampled_.code.ops[op.pc];
  if (made.is_merged_away) return;
  const uint32_t width = std::max(made.merged_bytes, group.width);
  int passes = passes_of(op, group, width);
  const int needless =
      passes - std::min(passes, static_cast<int>(ceil_div(width, arch::bank_bytes)) *
                                    (sampled_.gpu.generation.capability < 20 ? 2 : 1));
  record_.instructions[op.pc].conflict_cycles +=
      static_cast<float>(needless * sampled_.constants.pass_cycles);
  // Registers take at most 8 bytes a lane in one pass.
  if (op.role == sim::Role::load) passes = std::max(passes, static_cast<int>(width / 8));
  if (goes_past_l1(op)) passes = 1 + needless;
  spend_passes(stages, op, passes);
  const double busy = (passes - 1) * sampled_.constants.pass_cycles;
  if (op.role == sim::Role::store) return stages.stores(true);
  stages.finishes_after(static_cast<float>(sampled_.constants.shared_latency + 2 * busy));
}

void BlockSample::update_shared(StageBuilder& stages, const sim::Op& op,
                                const sim::MemoryAccess& group) {
  const Collisions collisions = collisions_of(access_of(op, group, group.width));
  const auto latency = static_cast<float>(sampled_.constants.shared_latency);
  stages.stores(true);
  const ptx::Operand& amount = op.instruction->operands.back();
  if (!is_real(op) && group.width == 4 && sampled_.gpu.generation.capability >= 50) {
    // Lanes that add 1 to the same word are counted, and served together.
    const bool counts = sampled_.code.ops[op.pc].has_uniform_address ||
                        (sampled_.gpu.generation.capability >= 80 && op.instruction->has("add") &&
                         amount.kind == ptx::Operand::Kind::integer && amount.value == 1);
    spend_passes(stages, op, counts ? passes_of(op, group, 4) : collisions.on_a_bank);
    return stages.finishes_after(2 * latency);
  }
  // It is a loop of a load and a compare-and-swap, which other warps on the same words make fail.
  constexpr double passes_a_round = 3.3;
  constexpr float instructions_a_round = 6;
  double shared_lanes = 0;
  for (const int lane : EachLane(group.lanes))
    shared_lanes += std::ranges::count(last_updated_.word, group.low.word[lane]) > 0 ? 1 : 0;
  last_updated_ = group.low;
  const double rivals =
      0.5 * static_cast<double>(warps_.size() - 1) * shared_lanes / std::popcount(group.lanes);
  const auto rounds = static_cast<float>(collisions.on_a_word * (1 + rivals));
  spend_passes(stages, op, passes_a_round * collisions.on_a_bank * (1 + rivals));
  stages.stage().work[Unit::issue] += instructions_a_round * rounds;
  stages.finishes_after(4 * latency * rounds);
  stages.jump(true);
}

uint32_t BlockSample::update_global(const sim::Op& op, const arch::WarpAccess& access) {
  const arch::Constants& constants = sampled_.constants;
  const bool has_reals = is_real(op);
  // ptxas sums integers within the warp first, where it knows that all go to one place.
  const bool is_summed = !has_reals && sampled_.code.ops[op.pc].has_uniform_address;
  uint32_t packets = 0;
  for (const auto& [sector, lanes] : collisions_of(access).by_sector) {
    const int turns = is_summed ? 1 : lanes;
    packets += turns;
    // A sector's key is odd, and so never a slice's.
    record_.atomic_cycles[sector / slice_bytes * slice_bytes] +=
        static_cast<float>(turns * constants.atomic_cycles);
    if (has_reals)
      record_.atomic_cycles[sector + 1] +=
          static_cast<float>(turns * constants.float_atomic_cycles);
  }
  return packets + packets / 2;  // L2 takes half as long again over an atomic as over a store
}

void BlockSample::on_local_access(const sim::Context& context, const sim::Op& op,
                                  const sim::MemoryAccess& group) {
  if (!op.counted) return;
  // The lanes' words at one offset lie side by side, and each warp has a place of its own.
  constexpr int warp_shift = 24;
  const uint64_t warp_number =
      sampled_.launch.grid.linear_of(record_.index) % 1021 * warp_size + context.warp_index;
  const uint32_t words = ceil_div(group.width, arch::bank_bytes);
  arch::WarpAccess access{
      .lanes = group.lanes, .width = 4 * words, .store = op.role != sim::Role::load};
  for (int lane = 0; lane < warp_size; ++lane) {
    access.address[lane] = sim::region_address(sim::local_region) + (warp_number << warp_shift) +
                           (group.low.word[lane] / access.width * warp_size + lane) * access.width;
  }
  request(context.warp_index, op, access, static_cast<int>(words));
}

void BlockSample::on_texture_read(const sim::Context& context, const sim::Op& op,
                                  const arch::WarpAccess& access) {
  request(context.warp_index, op, access, warp_size / texels_a_pass);
}

uint32_t BlockSample::site_of(const sim::Op& op, uint32_t region) {
  const auto [entry, is_new] =
      sampled_.site_numbers.try_emplace({op.pc, region}, sampled_.sites.size());
  if (is_new) {
    const ptx::Instruction& instruction = *op.instruction;
    const bool skips_l1 = instruction.has("cg") || instruction.has("cv") ||
                          op.ordering == sim::Ordering::is_volatile ||
                          op.ordering == sim::Ordering::relaxed;
    const bool is_read_only = op.opcode == sim::Opcode::tex || op.opcode == sim::Opcode::tld4 ||
                              (instruction.has("nc") && sampled_.gpu.generation.capability >= 35);
    const bool has_l1 = sampled_.constants.l1_kb > 0 || is_read_only;
    sampled_.sites.push_back(
        {op.pc, region, op.role,
         has_l1 && (region == sim::local_region || (op.role == sim::Role::load && !skips_l1))});
  }
  if (entry->second >= record_.sites.size()) record_.sites.resize(entry->second + 1);
  return entry->second;
}

void BlockSample::request(uint32_t warp, const sim::Op& op, const arch::WarpAccess& access,
                          int passes) {
  constexpr size_t kept_addresses = 16;
  StageBuilder& stages = warps_[warp].stages;
  const uint64_t address = access.address[std::countr_zero(access.lanes)];
  const uint32_t site = site_of(op, sim::region_of(address));
  BlockRecord::AtSite& at_site = record_.sites[site];
  if (at_site.first_addresses.empty()) at_site.warp = warp;
  if (at_site.warp == warp && at_site.first_addresses.size() < kept_addresses)
    at_site.first_addresses.push_back(address);
  at_site.bytes += std::popcount(access.lanes) * access.width;

  const auto first_line = static_cast<uint32_t>(record_.lines.size());
  const uint32_t count = append_lines(access, record_.lines);
  const auto lines = std::span(record_.lines).last(count);
  const arch::CoalescingRule rule = sampled_.gpu.generation.coalescing();
  uint32_t sectors = 0;
  for (LineTouch& touch : lines) {
    if (rule == arch::CoalescingRule::lines && !access.store) touch.sectors = 15;
    sectors += std::popcount(uint64_t{touch.sectors});
  }
  if (rule < arch::CoalescingRule::lines && !sampled_.sites[site].is_cached)
    sectors = sectors_moved(rule, access);
  const uint32_t packets = op.role == sim::Role::atomic  ? update_global(op, access)
                           : op.role == sim::Role::store ? store_packets(access, lines)
                                                         : 0;
  stages.trace().requests.push_back({site, stages.stage_index(), first_line,
                                     static_cast<uint8_t>(count), static_cast<uint8_t>(sectors),
                                     static_cast<uint8_t>(packets)});
  // Before 7.0 an access is repeated for each line.
  const uint32_t lookups =
      sampled_.gpu.generation.capability < 70 ? count : ceil_div(count, tags_a_pass);
  spend_passes(stages, op, std::max<uint32_t>(passes, lookups));
  if (op.role != sim::Role::load) stages.stores(false);
  if (op.destination_count > 0) stages.loads(ceil_div(access.width, arch::bank_bytes));
}

}  // namespace warpscope::model
