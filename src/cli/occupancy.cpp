#include "arch/occupancy.h"

#include "base/text.h"
#include "cli/commands.h"
#include "cli/json.h"

namespace warpscope::cli {

int report_occupancy(Resources& resources, const Options& options) {
  const arch::GpuProfile gpu = options.scene.has("gpu")
                                   ? resources.profile(*options.scene.text("gpu"))
                                   : resources.default_profile();
  const arch::BlockDemand& demand = options.demand;
  const arch::Occupancy occupancy = occupancy_of(gpu.generation, demand);
  std::vector<std::string> limits;
  for (const arch::Resource resource : occupancy.limited_by()) limits.push_back(name_of(resource));
  const int warps = occupancy.blocks * occupancy.block_warps;

  if (options.json) {
    Json json{{"blocks_per_sm", occupancy.blocks},
              {"occupancy", occupancy.share},
              {"limited_by", limits},
              {"warps_per_sm", warps},
              {"gpu", gpu.name},
              {"source", "modelled"}};
    if (occupancy.blocks == 0)
      json["findings"] =
          findings_json({FindingKind::launch_limit, {}, why_nothing_fits(gpu, demand)});
    print_json(json);
  } else if (occupancy.blocks == 0) {
    fmt::print("No block fits. {}\n", why_nothing_fits(gpu, demand));
  } else {
    fmt::print("Modelled for {}: {} on an SM, limited by {}.\n{} of {} warps: occupancy {:.3g}%.\n",
               gpu.full_name, counted(occupancy.blocks, "{} block", "{} blocks"),
               join(limits, " and "), warps, gpu.generation.warps_per_sm, 100 * occupancy.share);
  }
  return occupancy.blocks > 0 ? success : found_mistake;
}

}  // namespace warpscope::cli
