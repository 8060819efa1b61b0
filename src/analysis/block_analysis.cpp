#include "analysis/block_analysis.h"

#include <algorithm>
#include <utility>

#include "base/parallel.h"
#include "launch/code_not_in_page.h"
#include "launch/element_types.h"

namespace warpscope {
namespace {

std::optional<double> loads_per_element(const sim::Counters& counters) {
  const uint64_t stored = counters[sim::Channel::global_store].bytes;
  if (stored == 0) return std::nullopt;
  return static_cast<double>(counters[sim::Channel::global_load].bytes +
                             counters[sim::Channel::texture].bytes) /
         static_cast<double>(stored);
}

std::optional<LoadCount> count_baseline_loads(Compiler& compiler, const Launch& baseline,
                                              Cell first_element, const std::stop_token& stop) try {
  const Dim3 block = baseline.grid.nearest(baseline.coverage->block_of(first_element));
  const auto build = compiler.build(baseline, Output::optimised_ptx, stop);
  const auto loads = loads_per_element(count_block(baseline, *build, block, stop));
  return loads ? std::optional(LoadCount{baseline.name, *loads}) : std::nullopt;
} catch (const CodeNotInPage&) {
  return std::nullopt;  // A live page shows the block without the comparison.
}

std::vector<std::optional<uint16_t>> find_owners(const BlockAnalysis& analysis,
                                                 const std::stop_token& stop) {
  const auto& coverage = analysis.launch->coverage;
  if (!coverage || coverage->has_thread_per_element()) return {};
  std::vector<std::optional<uint16_t>> owners(coverage->block_rows() * coverage->block_columns());
  const Cell first = coverage->cell_of(analysis.request.block, first_index);
  const uint64_t element_bytes =
      bytes_of(analysis.launch->allocations[coverage->allocation].content.type);
  const sim::BlockTrace& trace = analysis.trace;
  for (sim::Tracer block = trace.state_at(trace.phase_start(trace.phases().size() - 1));
       block.position() < trace.length();) {
    check_cancelled(stop);
    const sim::Event event = block.step();
    if (event.channel != sim::Channel::global_store) continue;
    const arch::WarpAccess& access = block.request().access;
    for (const int lane : EachLane(access.lanes)) {
      for (uint64_t offset = 0; offset < access.width; offset += element_bytes) {
        const auto element = analysis.element_at(access.address[lane] + offset);
        if (!element || element->allocation != coverage->allocation ||
            coverage->block_of(element->cell) != analysis.request.block)
          continue;
        owners[(element->cell.row - first.row) * coverage->block_columns() + element->cell.column -
               first.column] = event.warp * warp_size + lane;
      }
    }
  }
  return owners;
}

/// Returns the type in which a structure is shown. One such as float4 is shown as its members, and
/// one with members of different types as plain words.
ptx::SourceType numbers_in(const ptx::SourceType& structure) {
  using Kind = ptx::SourceType::Kind;
  if (!structure.is_pointer && element_type_of(structure))
    return {.kind = structure.members.kind, .bytes = structure.members.bytes};
  const int word = structure.bytes % 4 == 0 ? 4 : structure.bytes % 2 == 0 ? 2 : 1;
  return {.kind = word == 1 ? Kind::unsigned_integer : Kind::real, .bytes = word};
}

}  // namespace

std::vector<Tile> find_tiles(const sim::DeviceLaunch& launch, const SharedTypes& types) {
  std::vector<Tile> tiles;
  for (const sim::Extent& extent : launch.program->shared_arrays) {
    Tile tile{.name = ptx::source_name(extent.symbol),
              .element = types.of(extent.symbol, extent.bytes),
              .offset = extent.offset};
    tile.columns = tile.element.extents.size() > 1 ? tile.element.extents.back() : 0;
    if (tile.element.kind == ptx::SourceType::Kind::other || tile.element.is_pointer) {
      const ptx::SourceType whole = std::exchange(tile.element, numbers_in(tile.element));
      tile.columns *= whole.bytes / tile.element.bytes;
      if (!whole.is_pointer) tile.members = whole.members.names;
    }
    tile.count = (extent.bytes > 0 ? extent.bytes : launch.dynamic_shared_bytes) /
                 std::max(tile.element.bytes, 1);
    if (tile.columns == 0) tile.columns = tile.count;
    if (tile.count > 0) tiles.push_back(tile);
  }
  return tiles;
}

std::string Tile::element_name(uint64_t index) const {
  if (columns == count && element.extents.size() <= 1) return name + subscript_of(index, members);
  return fmt::format("{}[{}]{}", name, index / columns, subscript_of(index % columns, members));
}

std::optional<Element> BlockAnalysis::element_at(uint64_t address) const {
  const auto allocation = loaded.allocation_at(address);
  if (!allocation) return std::nullopt;
  const ArraySpec& array = launch->allocations[*allocation].content;
  const uint64_t index = sim::offset_in_region(address) / bytes_of(array.type);
  return Element{*allocation, {index / columns_of(array.shape), index % columns_of(array.shape)}};
}

uint64_t BlockAnalysis::address_of(const Element& element) const {
  const ArraySpec& array = launch->allocations[element.allocation].content;
  return loaded.addresses[element.allocation] +
         (element.cell.row * columns_of(array.shape) + element.cell.column) * bytes_of(array.type);
}

const Tile* BlockAnalysis::tile_at(uint64_t offset) const {
  const auto tile = std::ranges::find_if(
      tiles, [&](const Tile& one) { return offset - one.offset < one.bytes(); });
  return tile == tiles.end() ? nullptr : &*tile;
}

Message BlockAnalysis::array_name(sim::Location location) const {
  if (location.in_shared) {
    const Tile* const tile = tile_at(location.address);
    return tile != nullptr ? tile->name : tr("shared memory");
  }
  const sim::Buffer* const buffer =
      loaded.device.memory().buffer_in(sim::region_of(location.address));
  return buffer != nullptr ? buffer->name : tr("global memory");
}

Message BlockAnalysis::name_of(sim::Location location) const {
  if (const Tile* const tile = location.in_shared ? tile_at(location.address) : nullptr) {
    return tile->element_name((location.address - tile->offset) / tile->element.bytes);
  }
  const auto element = location.in_shared ? std::nullopt : element_at(location.address);
  return element ? launch->element_name(element->allocation, element->cell) : array_name(location);
}

BlockAnalysis analyse_block(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                            const BlockRequest& request, const Launch* baseline,
                            const std::stop_token& stop) {
  std::optional<BlockAnalysis> analysis;
  std::optional<SharedTypes> types;
  std::optional<LoadCount> baseline_loads;
  // The tiles' shapes and the trace need different builds, which can be compiled in parallel.
  parallel_for(2, 2, [&](uint64_t part, int) {
    if (part == 0) {
      LoadedLaunch loaded = load_launch(
          *launch,
          *compiler.build(*launch, request.as_written ? Output::debug_ptx : Output::optimised_ptx,
                          stop));
      sim::BlockTrace trace({loaded.launch, loaded.device.memory(), request.block, request.order},
                            stop);
      analysis.emplace(request, launch, std::move(loaded), std::move(trace));
    } else {
      types.emplace(compiler, *launch, stop);
      if (baseline != nullptr)
        baseline_loads = count_baseline_loads(
            compiler, *baseline, launch->coverage->cell_of(request.block, first_index), stop);
    }
  });
  analysis->tiles = find_tiles(*analysis->loaded.launch, *types);
  analysis->owners = find_owners(*analysis, stop);
  analysis->patterns = find_patterns(*analysis, stop);
  if (const auto loads = loads_per_element(analysis->trace.total())) {
    analysis->loads.push_back({launch->name, *loads});
    if (baseline_loads) analysis->loads.push_back(*baseline_loads);
  }
  return std::move(*analysis);
}

int line_with_most(const sim::BlockTrace& trace,
                   const std::function<double(const sim::Counters&)>& waste) {
  const std::vector<sim::Counters>& lines = trace.by_line();
  if (lines.size() < 2) return 0;
  const auto worst =
      std::max_element(lines.begin() + 1, lines.end(),
                       [&](const auto& a, const auto& b) { return waste(a) < waste(b); });
  return waste(*worst) > 0 ? static_cast<int>(worst - lines.begin()) : 0;
}

double all_waste(const sim::Counters& counters) {
  return static_cast<double>(counters.global().excess + counters.shared().excess +
                             counters.instructions) -
         static_cast<double>(counters.active_lanes) / warp_size;
}

}  // namespace warpscope
