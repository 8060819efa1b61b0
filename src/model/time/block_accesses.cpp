// This file works out what a sampled block's memory accesses cost, and which cache lines they
// touch.

#include <algorithm>

#include "arch/banks.h"
#include "arch/coalescing.h"
#include "model/time/block_sample.h"

namespace warpscope::model {
namespace {

/// Returns whether an access bypasses L1. Nsight Compute counts fewer than two wavefronts for a
/// whole cp.async.cg, however much it moves.
bool goes_past_l1(const sim::Op& op) {
  return op.ordering == sim::Ordering::asynchronous && op.instruction->has("cg");
}

constexpr int tags_per_wavefront = 4;
constexpr int texels_per_wavefront = 4;
constexpr uint64_t slice_bytes = 512;  // This many consecutive bytes lie in the same slice of L2.

arch::WarpAccess access_of(const sim::Op& op, const sim::MemoryAccess& access, uint32_t width) {
  arch::WarpAccess warp_access{
      .lanes = access.lanes, .width = width, .store = op.role != sim::Role::load};
  for (int lane = 0; lane < warp_size; ++lane)
    warp_access.address[lane] = access.address(lane) & ~uint64_t{width - 1};
  return warp_access;
}

bool is_real(const sim::Op& op) {
  const std::vector<ptx::Type> types = op.instruction->types();
  return !types.empty() && is_float(types.back());
}

}  // namespace

int BlockSample::wavefronts_of(const sim::Op& op, const sim::MemoryAccess& access, uint32_t width) {
  // Shifting all addresses by the same number of words does not change the conflicts, so the result
  // can be reused while the lanes' offsets stay the same.
  const uint32_t origin = access.least & ~(std::max(width, arch::bank_bytes) - 1);
  sim::Row offsets;
  for (int lane = 0; lane < warp_size; ++lane) offsets.word[lane] = access.low.word[lane] - origin;
  Pattern& last = patterns_[op.pc];
  if (last.lanes != access.lanes || last.offsets != offsets) {
    last = {
        offsets, access.lanes,
        schedule_banks(sampled_.gpu.generation.banks(), access_of(op, access, width)).wavefronts};
  }
  return last.wavefronts;
}

void BlockSample::occupy_banks(StageBuilder& stages, const sim::Op& op, double wavefronts) {
  const auto cycles = static_cast<float>(std::max(wavefronts * sampled_.constants.pass_cycles,
                                                  warp_size / sampled_.constants.access_lanes));
  stages.stage().work[Unit::l1] += cycles;
  record_.instructions[op.pc].l1_cycles += cycles;
}

void BlockSample::on_memory_access(const sim::Context& context, const sim::Op& op,
                                   const sim::MemoryAccess& access) {
  if (!op.counted) return;
  if (access.space == ptx::Space::shared) {
    StageBuilder& stages = warps_[context.warp_index].stages;
    record_.instructions[op.pc].is_shared = true;
    return op.role == sim::Role::atomic ? update_shared(stages, op, access)
                                        : access_shared(stages, op, access);
  }
  // An access that bypasses L1 needs wavefronts only to deliver its words to the registers.
  const int words = static_cast<int>(ceil_div(access.width, arch::bank_bytes));
  const int wavefronts = sampled_.constants.l1_kb > 0 && !goes_past_l1(op)
                             ? wavefronts_of(op, access, access.width)
                             : 0;
  const bool fills_registers =
      op.role == sim::Role::load && op.ordering != sim::Ordering::asynchronous;
  request(context.warp_index, op, access_of(op, access, access.width),
          std::max(wavefronts, fills_registers ? words : 1));
}

void BlockSample::access_shared(StageBuilder& stages, const sim::Op& op,
                                const sim::MemoryAccess& access) {
  const MachineOp& sass = sampled_.code.ops[op.pc];
  if (sass.is_merged_away) return;
  const uint32_t width = std::max(sass.merged_bytes, access.width);
  int wavefronts = wavefronts_of(op, access, width);
  const int needless =
      wavefronts - std::min(wavefronts, static_cast<int>(ceil_div(width, arch::bank_bytes)) *
                                            (sampled_.gpu.generation.capability < 20 ? 2 : 1));
  record_.instructions[op.pc].conflict_cycles +=
      static_cast<float>(needless * sampled_.constants.pass_cycles);
  // One wavefront delivers at most 8 bytes to each lane's registers.
  if (op.role == sim::Role::load) wavefronts = std::max(wavefronts, static_cast<int>(width / 8));
  if (goes_past_l1(op)) wavefronts = 1 + needless;
  occupy_banks(stages, op, wavefronts);
  const double busy = (wavefronts - 1) * sampled_.constants.pass_cycles;
  if (op.role == sim::Role::store) return stages.stores(true);
  stages.finishes_after(static_cast<float>(sampled_.constants.shared_latency + 2 * busy));
}

void BlockSample::update_shared(StageBuilder& stages, const sim::Op& op,
                                const sim::MemoryAccess& access) {
  const AtomicCollisions collisions = collisions_of(access_of(op, access, access.width));
  const auto latency = static_cast<float>(sampled_.constants.shared_latency);
  stages.stores(true);
  const ptx::Operand& amount = op.instruction->operands.back();
  if (!is_real(op) && access.width == 4 && sampled_.gpu.generation.capability >= 50) {
    // The hardware counts the lanes that add 1 to the same word, and serves them together.
    const bool counts = sampled_.code.ops[op.pc].has_uniform_address ||
                        (sampled_.gpu.generation.capability >= 80 && op.instruction->has("add") &&
                         amount.kind == ptx::Operand::Kind::integer && amount.value == 1);
    occupy_banks(stages, op, counts ? wavefronts_of(op, access, 4) : collisions.on_a_bank);
    return stages.finishes_after(2 * latency);
  }
  // Any other atomic becomes a loop of a load and a compare-and-swap. That loop repeats when other
  // warps update the same words.
  constexpr double wavefronts_per_retry = 3.3;
  constexpr float instructions_per_round = 6;
  double shared_lanes = 0;
  for (const int lane : EachLane(access.lanes))
    shared_lanes += std::ranges::count(last_updated_.word, access.low.word[lane]) > 0 ? 1 : 0;
  last_updated_ = access.low;
  const double rivals =
      0.5 * static_cast<double>(warps_.size() - 1) * shared_lanes / std::popcount(access.lanes);
  const auto rounds = static_cast<float>(collisions.on_a_word * (1 + rivals));
  occupy_banks(stages, op, wavefronts_per_retry * collisions.on_a_bank * (1 + rivals));
  stages.stage().work[Unit::issue] += instructions_per_round * rounds;
  stages.finishes_after(4 * latency * rounds);
  stages.jump(true);
}

uint32_t BlockSample::update_global(const sim::Op& op, const arch::WarpAccess& warp_access) {
  const arch::Constants& constants = sampled_.constants;
  const bool has_reals = is_real(op);
  // If ptxas knows that all lanes update the same integer, it adds their values within the warp
  // first.
  const bool is_summed = !has_reals && sampled_.code.ops[op.pc].has_uniform_address;
  uint32_t packets = 0;
  for (const auto& [sector, lanes] : collisions_of(warp_access).by_sector) {
    const int turns = is_summed ? 1 : lanes;
    packets += turns;
    // The map holds both slices and sectors. A sector's key is made odd, so that it differs from
    // every slice's key.
    record_.atomic_cycles[sector / slice_bytes * slice_bytes] +=
        static_cast<float>(turns * constants.atomic_cycles);
    if (has_reals)
      record_.atomic_cycles[sector + 1] +=
          static_cast<float>(turns * constants.float_atomic_cycles);
  }
  return packets + packets / 2;  // An atomic takes L2 1.5 times as long as a store.
}

void BlockSample::on_local_access(const sim::Context& context, const sim::Op& op,
                                  const sim::MemoryAccess& access) {
  if (!op.counted) return;
  // Local memory is interleaved: the lanes' words at one offset are adjacent, and each warp has its
  // own range of addresses.
  constexpr int warp_shift = 24;
  const uint64_t warp_number =
      sampled_.launch.grid.linear_of(record_.index) % 1021 * warp_size + context.warp_index;
  const uint32_t words = ceil_div(access.width, arch::bank_bytes);
  arch::WarpAccess warp_access{
      .lanes = access.lanes, .width = 4 * words, .store = op.role != sim::Role::load};
  for (int lane = 0; lane < warp_size; ++lane) {
    warp_access.address[lane] =
        sim::region_address(sim::local_region) + (warp_number << warp_shift) +
        (access.low.word[lane] / warp_access.width * warp_size + lane) * warp_access.width;
  }
  request(context.warp_index, op, warp_access, static_cast<int>(words));
}

void BlockSample::on_texture_read(const sim::Context& context, const sim::Op& op,
                                  const arch::WarpAccess& warp_access) {
  request(context.warp_index, op, warp_access, warp_size / texels_per_wavefront);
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

void BlockSample::request(uint32_t warp, const sim::Op& op, const arch::WarpAccess& warp_access,
                          int wavefronts) {
  constexpr size_t kept_addresses = 16;
  StageBuilder& stages = warps_[warp].stages;
  const uint64_t address = warp_access.address[std::countr_zero(warp_access.lanes)];
  const uint32_t site = site_of(op, sim::region_of(address));
  BlockRecord::AtSite& at_site = record_.sites[site];
  if (at_site.first_addresses.empty()) at_site.warp = warp;
  if (at_site.warp == warp && at_site.first_addresses.size() < kept_addresses)
    at_site.first_addresses.push_back(address);
  at_site.bytes += std::popcount(warp_access.lanes) * warp_access.width;

  const auto first_line = static_cast<uint32_t>(record_.lines.size());
  const uint32_t count = append_lines(warp_access, record_.lines);
  const auto lines = std::span(record_.lines).last(count);
  const arch::CoalescingRule rule = sampled_.gpu.generation.coalescing();
  uint32_t sectors = 0;
  for (LineTouch& touch : lines) {
    if (rule == arch::CoalescingRule::lines && !warp_access.store) touch.sectors = 15;
    sectors += std::popcount(uint64_t{touch.sectors});
  }
  if (rule < arch::CoalescingRule::lines && !sampled_.sites[site].is_cached)
    sectors = sectors_moved(rule, warp_access);
  const uint32_t packets = op.role == sim::Role::atomic  ? update_global(op, warp_access)
                           : op.role == sim::Role::store ? store_packets(warp_access, lines)
                                                         : 0;
  stages.trace().requests.push_back({site, stages.stage_index(), first_line,
                                     static_cast<uint8_t>(count), static_cast<uint8_t>(sectors),
                                     static_cast<uint8_t>(packets)});
  // Before compute capability 7.0, an access is replayed for each cache line that it touches.
  const uint32_t lookups =
      sampled_.gpu.generation.capability < 70 ? count : ceil_div(count, tags_per_wavefront);
  occupy_banks(stages, op, std::max<uint32_t>(wavefronts, lookups));
  if (op.role != sim::Role::load) stages.stores(false);
  if (op.destination_count > 0) stages.loads(ceil_div(warp_access.width, arch::bank_bytes));
}

}  // namespace warpscope::model
