#include "sweep/columns.h"

#include <array>

#include "base/error.h"
#include "base/text.h"

namespace warpscope {
namespace {

constexpr auto column_table = std::to_array<SweepColumn>({
    {"idle_lanes", phrase("idle lanes"), "idle_lane_share"},
    {"sectors", phrase("sectors a request"), "sectors_per_request"},
    {"conflicts", phrase("conflicts a request"), "conflicts_per_request"},
    {"occupancy", phrase("occupancy"), "occupancy"},
    {"waves", phrase("waves"), "waves"},
    {"reuse", phrase("uses of a loaded value"), "reuse"},
    {"instructions", phrase("instructions for 32 elements"), "instructions_per_32_elements"},
});

}  // namespace

double SweepColumn::value(const Residency& residency) const {
  return find_metric(metric)->read({.launch = *residency.launch, .residency = &residency})->value;
}

Message SweepColumn::text(const Residency& residency) const {
  return number_in(find_metric(metric)->form, value(residency));
}

std::span<const SweepColumn> sweep_columns() { return column_table; }

const SweepColumn& find_sweep_column(std::string_view name) {
  std::vector<std::string> names;
  for (const SweepColumn& column : column_table) {
    if (column.name == name) return column;
    names.emplace_back(column.name);
  }
  fail("There is no counted fact '{}'. Choose one of: {}.", name, join(names, ", "));
}

}  // namespace warpscope
