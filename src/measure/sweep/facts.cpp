#include "measure/sweep/facts.h"

#include <algorithm>
#include <array>

#include "analysis/emulation.h"
#include "base/error.h"
#include "base/text.h"
#include "model/residency.h"

namespace warpscope {
namespace {

using sim::Channel;

constexpr auto kinds = std::to_array<FactKind>({
    {"idle_lanes", phrase("idle lanes"), &Facts::idle_lanes, true},
    {"sectors", phrase("sectors a request"), &Facts::sectors, false},
    {"conflicts", phrase("conflicts a request"), &Facts::conflicts, false},
    {"occupancy", phrase("occupancy"), &Facts::occupancy, true},
    {"waves", phrase("waves"), &Facts::waves, false},
    {"reuse", phrase("uses of a loaded value"), &Facts::reuse, false},
    {"instructions", phrase("instructions for 32 elements"), &Facts::instructions, false},
});

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace

Message FactKind::text(const Facts& facts) const {
  return is_share ? percent(facts.*value) : rounded(facts.*value);
}

std::span<const FactKind> fact_kinds() { return kinds; }

const FactKind& find_fact_kind(std::string_view name) {
  std::vector<std::string> names;
  for (const FactKind& kind : kinds) {
    if (kind.name == name) return kind;
    names.emplace_back(kind.name);
  }
  fail("There is no counted fact '{}'. Choose one of: {}.", name, join(names, ", "));
}

Facts count_facts(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                  const std::stop_token& stop) {
  const auto build = compiler.build(*launch, Output::machine_code, stop);
  const auto blocks = static_cast<double>(launch->grid.volume());
  Facts facts;
  const Residency residency = occupancy_on_card(compiler, launch, std::nullopt, stop);
  residency.check_fit();
  facts.occupancy = residency.occupancy.share;
  facts.waves = blocks / (launch->gpu.sms * residency.occupancy.blocks);

  const sim::Counters counters = count_block(*launch, *build, first_index, stop);
  const auto number = [](uint64_t count) { return static_cast<double>(count); };
  // The first block is whole, unless it is the only one along a side. Those at the edges are not.
  double elements = number(launch->block.volume());
  double filled = 1;
  if (const auto& coverage = launch->coverage) {
    elements = number(std::min(coverage->block_rows(), coverage->rows) *
                      std::min(coverage->block_columns(), coverage->columns));
    filled = std::min(number(coverage->rows * coverage->columns) / (blocks * elements), 1.0);
  }
  const sim::Traffic global = counters.global();
  const sim::Traffic shared = counters.shared();
  const sim::Traffic& texture = counters[Channel::texture];
  const double value_bytes =
      launch->allocations.empty() ? 4 : bytes_of(launch->allocations.front().content.type);
  const double loaded = number(counters[Channel::global_load].bytes + texture.bytes) / value_bytes;
  // In a product, each multiplication and addition together use two values.
  const double used = launch->work.flops > 0
                          ? launch->work.flops / (blocks * filled)
                          : number(counters[Channel::shared_load].bytes) / value_bytes;

  facts.idle_lanes =
      1 - filled * ratio(number(counters.active_lanes), number(counters.instructions) * warp_size);
  facts.sectors = ratio(number(global.cost), number(global.requests));
  facts.conflicts = ratio(number(shared.excess), number(shared.requests));
  facts.reuse = std::max(ratio(used, loaded), 1.0);
  facts.instructions = number(counters.instructions) * warp_size / (elements * filled);
  return facts;
}

}  // namespace warpscope
