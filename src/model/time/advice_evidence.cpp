#include "model/time/advice_evidence.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "arch/coalescing.h"
#include "model/time/expansion.h"

namespace warpscope::model {
namespace {

using Weights = std::map<const BlockRecord*, double>;

/// The sums over all requests of one site.
struct SiteTotals {
  double requests = 0;
  double moved_sectors = 0;
  double touched_sectors = 0;  ///< An old GPU moves more sectors than the lanes touch.
  double bytes = 0;
  bool is_misaligned = false;
};

double share_of(double part, double whole) { return whole > 0 ? part / whole : 0; }

std::vector<SiteTotals> totals_by_site(const SampledLaunch& sampled, const Weights& weights) {
  constexpr uint64_t half_a_line = arch::line_bytes / 2;
  std::vector<SiteTotals> totals(sampled.sites.size());
  for (const auto& [block, weight] : weights) {
    for (const WarpTrace& warp : block->warps) {
      for (const Request& request : warp.requests) {
        SiteTotals& total = totals[request.site];
        total.requests += weight;
        total.moved_sectors += weight * request.sectors;
        for (const LineTouch& touch :
             std::span(block->lines).subspan(request.first_line, request.line_count))
          total.touched_sectors += weight * std::popcount(uint64_t{touch.sectors});
      }
    }
    for (size_t site = 0; site < block->sites.size(); ++site) {
      const BlockRecord::AtSite& at_site = block->sites[site];
      totals[site].bytes += weight * at_site.bytes;
      if (!at_site.first_addresses.empty() && at_site.first_addresses.front() % half_a_line != 0)
        totals[site].is_misaligned = true;
    }
  }
  return totals;
}

/// Describes a site's uncoalesced accesses. Returns nothing if its requests are about as compact as
/// their sizes allow.
std::optional<WastefulAccess> waste_at(const SampledLaunch& sampled, const Site& site,
                                       const SiteTotals& total) {
  using Cause = WastefulAccess::Cause;
  // The weights leave a rounding error, which must not count as one more sector.
  const double bytes = std::max(std::round(total.bytes / total.requests), 1.0);
  WastefulAccess waste{.line = sampled.launch.program->ops[site.pc].line,
                       .is_store = site.role != sim::Role::load,
                       .sectors = total.moved_sectors / total.requests,
                       .needed_sectors = std::ceil(bytes / arch::sector_bytes)};
  if (site.is_local() || waste.line == 0 || waste.needed_sectors >= 0.6 * waste.sectors)
    return std::nullopt;
  // If each row of the block accesses consecutive elements, then misalignment adds at most one
  // sector or cache line to each row. Anything beyond that is a scattered access.
  const Dim3 block = sampled.launch.block;
  const double rows = block.x < block.volume() ? std::ceil(1.0 * warp_size / block.x) : 1;
  const bool moves_lines =
      sampled.gpu.generation.coalescing() == arch::CoalescingRule::lines && !waste.is_store;
  const double piece = moves_lines ? arch::line_bytes : arch::sector_bytes;
  const double most_pieces = rows * (std::ceil(bytes / rows / piece) + 1);
  if (total.touched_sectors / total.requests > most_pieces * piece / arch::sector_bytes)
    return waste;
  waste.cause = rows > 1 && bytes / rows < piece ? Cause::narrow_block : Cause::misaligned;
  if (waste.cause == Cause::misaligned && !(total.is_misaligned && waste.needed_sectors > 1))
    return std::nullopt;
  return waste;
}

void add_global_accesses(const SampledLaunch& sampled, const Weights& weights, AdviceFacts& facts) {
  const std::vector<SiteTotals> totals = totals_by_site(sampled, weights);
  double sectors = 0;
  double requests = 0;
  double most_wasted = 0;
  double atomic_requests = 0;
  double atomic_lanes = 0;
  for (size_t number = 0; number < totals.size(); ++number) {
    const SiteTotals& total = totals[number];
    const Site& site = sampled.sites[number];
    if (total.requests == 0) continue;
    const sim::Op& op = sampled.launch.program->ops[site.pc];
    const double width = std::max(op.element_bytes * op.count, 1);
    sectors += total.moved_sectors;
    requests += total.requests;
    facts.access_bytes += total.requests * width;
    if (site.is_local()) facts.local_share += total.moved_sectors;
    if (site.role == sim::Role::atomic) {
      facts.atomic_share += total.moved_sectors;
      atomic_requests += total.requests;
      atomic_lanes += total.bytes / width;
      continue;
    }
    const auto waste = waste_at(sampled, site, total);
    const double wasted = waste ? (waste->sectors - waste->needed_sectors) * total.requests : 0;
    facts.wasted_share += wasted;
    if (wasted <= most_wasted) continue;
    most_wasted = wasted;
    facts.most_wasteful = waste;
  }
  for (double* const share : {&facts.wasted_share, &facts.local_share, &facts.atomic_share})
    *share = share_of(*share, sectors);
  facts.access_bytes = share_of(facts.access_bytes, requests);
  if (atomic_lanes < 1.5 * atomic_requests) facts.combines_before_atomics = true;
}

void note_division(const sim::Op& op, AdviceFacts& facts) {
  const ptx::Instruction& instruction = *op.instruction;
  if (!is_division(op) || instruction.types().empty()) return;
  if (is_float(instruction.types().front())) {
    facts.divides_reals = true;
  } else if (instruction.operands.back().kind != ptx::Operand::Kind::integer) {
    facts.divides_integers = true;
  }
}

void note_half_arithmetic(const sim::Op& op, int capability, AdviceFacts& facts) {
  const std::vector<ptx::Type> types = op.instruction->types();
  if (op.opcode == sim::Opcode::cvt || types.empty() || !is_half(types.front())) return;
  if (const auto expansion = expansion_of(op, capability))
    facts.half_slowdown = std::max<double>(facts.half_slowdown, expansion->fp32);
}

void add_instructions(const SampledLaunch& sampled, const Weights& weights, AdviceFacts& facts) {
  constexpr double cycles_per_constant = 2;
  double lanes = 0;
  double executions = 0;
  double shared_cycles = 0;
  double constant_reads = 0;
  std::map<int, double> conflicts;
  for (const auto& [block, weight] : weights) {
    for (const sim::Op& op : sampled.launch.program->ops) {
      const BlockRecord::AtInstruction& done = block->instructions[op.pc];
      if (done.executions == 0) continue;
      const double times = weight * done.executions;
      // For a predicated instruction, such as a branch, only the lanes whose predicate was true
      // were counted, so it says nothing about divergence.
      if (op.guard == sim::true_predicate) {
        lanes += weight * done.lanes;
        executions += times;
      }
      const double shuffling = times * sampled.code.ops[op.pc].work[Unit::l1];
      const double accessing = done.is_shared ? weight * done.l1_cycles : 0;
      shared_cycles += shuffling + accessing;
      facts.shuffle_share += shuffling;
      if (op.role == sim::Role::atomic) facts.shared_atomic_share += accessing;
      if (op.line != 0 && done.conflict_cycles > 0)
        conflicts[op.line] += weight * done.conflict_cycles;
      if (done.constant_cycles > 0) constant_reads += times;
      facts.constant_addresses += weight * done.constant_cycles / cycles_per_constant;
      if (op.instruction == nullptr) continue;
      note_division(op, facts);
      note_half_arithmetic(op, sampled.gpu.generation.capability, facts);
    }
  }
  facts.active_share = executions > 0 ? lanes / (warp_size * executions) : 1;
  facts.combines_before_atomics = facts.shared_atomic_share > 0;
  facts.shuffle_share = share_of(facts.shuffle_share, shared_cycles);
  facts.shared_atomic_share = share_of(facts.shared_atomic_share, shared_cycles);
  facts.constant_addresses = share_of(facts.constant_addresses, constant_reads);
  const auto worst = std::ranges::max_element(conflicts, {}, &std::pair<const int, double>::second);
  if (worst != conflicts.end()) facts.conflict_line = worst->first;
}

}  // namespace

AdviceFacts gather_advice_facts(const SampledLaunch& sampled, const Weights& weights) {
  AdviceFacts facts;
  add_instructions(sampled, weights, facts);
  add_global_accesses(sampled, weights, facts);
  return facts;
}

}  // namespace warpscope::model
