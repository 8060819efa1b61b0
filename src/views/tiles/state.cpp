#include <cfloat>
#include <cmath>
#include <cstring>
#include <ranges>

#include "sim/trace/variables.h"
#include "views/tiles/parts.h"

namespace warpscope {
namespace {

/// Returns the size of the element at a location, or 4 if the location is in no array.
uint64_t element_bytes_at(const BlockAnalysis& analysis, sim::Location location) {
  if (const Tile* const tile = location.in_shared ? analysis.tile_at(location.address) : nullptr)
    return tile->element.bytes;
  const auto element = location.in_shared ? std::nullopt : analysis.element_at(location.address);
  return element ? bytes_of(analysis.launch->allocations[element->allocation].content.type) : 4;
}

/// Recognizes a matrix multiplication. The two arrays that are read first are its factors, and the
/// left factor is the one that is read along its rows.
std::optional<MatmulArrays> find_matmul(const BlockAnalysis& analysis) {
  const std::vector<ArrayPattern>& patterns = analysis.patterns.allocations;
  const auto is_term = [](const sim::Phase& phase) {
    return phase.kind == sim::Phase::Kind::multiply;
  };
  const bool multiplies =
      analysis.launch->sides().size() == 3 || std::ranges::any_of(analysis.trace.phases(), is_term);
  if (patterns.size() != 3 || !multiplies ||
      std::ranges::count(patterns, 0, &ArrayPattern::columns) > 0)
    return std::nullopt;
  std::array<size_t, 3> order{0, 1, 2};
  std::ranges::stable_sort(order, {}, [&](size_t one) { return patterns[one].first_read_at; });
  const auto rows = [&](size_t one) {
    return element_count(analysis.launch->allocations[one].content.shape) / patterns[one].columns;
  };
  const auto fits = [&](const MatmulArrays& matmul) {
    return patterns[matmul.left].columns == rows(matmul.right) &&
           rows(matmul.result) == rows(matmul.left) &&
           patterns[matmul.result].columns == patterns[matmul.right].columns;
  };
  const auto goes_down = [&](size_t one) {
    return patterns[one].step >= static_cast<int64_t>(patterns[one].columns);
  };
  const MatmulArrays as_declared{std::min(order[0], order[1]), std::max(order[0], order[1]),
                                 order[2]};
  const MatmulArrays swapped{as_declared.right, as_declared.left, as_declared.result};
  if (fits(swapped) &&
      (!fits(as_declared) || (goes_down(swapped.right) && !goes_down(swapped.left))))
    return swapped;
  return fits(as_declared) ? std::optional(as_declared) : std::nullopt;
}

/// Returns whether the equation holds to within the rounding errors of single precision. The
/// difference must also be too small for a reader to notice.
bool adds_up_to(const SumEquation& equation, double total) {
  double sum = equation.before;
  double magnitude = std::abs(sum);
  for (const auto& [left, right] : equation.factors) {
    const double product = static_cast<double>(left) * right;
    sum += product;
    magnitude += std::abs(product);
  }
  const double rounding =
      FLT_EPSILON * (std::sqrt(static_cast<double>(equation.factors.size())) + 2) * magnitude;
  return std::isfinite(magnitude) &&
         std::abs(sum - total) <= std::min(rounding, 0.005 * std::abs(total));
}

bool transposes_in_a_tile(const AccessPatterns& patterns) {
  return !patterns.multiplies && std::ranges::any_of(patterns.tiles, [](const ArrayPattern& tile) {
    return !tile.column_requests.empty() && !tile.stencil;
  });
}

}  // namespace

TilesState::TilesState(const Panel& panel)
    : analysis(panel.results.analysis.value),
      moment(panel.results.moment),
      launch(*analysis->launch),
      patterns(analysis->patterns),
      phase(analysis->trace.phases()[moment->phase]),
      thread(launch.block.linear_of(panel.thread_in(launch.block))),
      matmul(find_matmul(*analysis)),
      colours_banks(
          panel.scene.detail == Detail::banks ||
          (panel.scene.detail != Detail::tiles && !matmul && transposes_in_a_tile(patterns))) {
  const int lane = static_cast<int>(thread % warp_size);
  for (const sim::TracedRequest& access : moment->accesses) {
    const auto& [channel, lanes] = access.request;
    if (access.warp != thread / warp_size || !has_lane(lanes.lanes, lane) ||
        channel == sim::Channel::constant)
      continue;
    auto& touched = is_shared(channel) ? (lanes.store ? shared_writes : shared_reads)
                                       : (lanes.store ? global_writes : global_reads);
    const sim::Location first{is_shared(channel), lanes.address[lane]};
    for (uint64_t offset = 0; offset < lanes.width; offset += element_bytes_at(*analysis, first))
      touched.insert(first.address + offset);
  }
  if (const Report* const report = panel.results.report();
      report != nullptr && !report->involved_threads.empty())
    finding_location = report->involved_threads.front().location;
}

std::optional<float> TilesState::sum() const {
  const sim::Tracer::WarpNotes& notes = moment->state.notes()[warp()];
  const int lane = static_cast<int>(thread % warp_size);
  return has_lane(notes.has_sum, lane) ? std::optional(std::bit_cast<float>(notes.sum.word[lane]))
                                       : std::nullopt;
}

std::vector<std::array<float, 2>> TilesState::multiplications() const {
  const int lane = static_cast<int>(thread % warp_size);
  std::vector<std::array<float, 2>> all;
  for (const sim::Multiplication& one : moment->multiplications) {
    if (one.warp == warp() && has_lane(one.lanes, lane))
      all.push_back({one.factors[0][lane], one.factors[1][lane]});
  }
  return all;
}

std::optional<SumEquation> TilesState::equation() const {
  const auto total = sum();
  SumEquation candidate{.factors = multiplications()};
  // Unoptimized code adds a product one instruction after computing it, so the last product may not
  // be in the sum yet.
  for (int left_out = 0; left_out < 2 && total && !candidate.factors.empty(); ++left_out) {
    // The thread may also have started a new sum.
    for (const float before : {moment->sums_before[thread], 0.0F}) {
      candidate.before = before;
      if (adds_up_to(candidate, *total)) return candidate;
    }
    candidate.factors.pop_back();
  }
  return std::nullopt;
}

std::optional<Rect> TilesState::cell_of(sim::Location location) const {
  const auto in = [](const auto& drawn, const auto& array, uint64_t index) -> std::optional<Rect> {
    const auto found = drawn.find(array);
    if (found == drawn.end()) return std::nullopt;
    for (const Lattice& lattice : found->second | std::views::reverse) {
      if (const Cell cell{index / lattice.columns, index % lattice.columns};
          lattice.shows_all_of(cell))
        return lattice.rect_of(cell);
    }
    return std::nullopt;
  };
  if (const Tile* const tile = location.in_shared ? analysis->tile_at(location.address) : nullptr)
    return in(tile_lattices, tile, (location.address - tile->offset) / tile->element.bytes);
  const auto allocation =
      location.in_shared ? std::nullopt : analysis->loaded.allocation_at(location.address);
  if (!allocation) return std::nullopt;
  return in(global_lattices, *allocation,
            sim::offset_in_region(location.address) /
                bytes_of(launch.allocations[*allocation].content.type));
}

double TilesState::value_at(sim::Location location) const {
  return warpscope::value_at(*analysis, *moment, location);
}

double value_at(const BlockAnalysis& analysis, const sim::Moment& moment, sim::Location location) {
  std::array<uint8_t, 8> bytes{};
  if (const Tile* const tile = location.in_shared ? analysis.tile_at(location.address) : nullptr) {
    std::memcpy(bytes.data(), &moment.state.block().shared()[location.address],
                std::min(tile->element.bytes, 8));
    return sim::number_of(tile->element, std::bit_cast<uint64_t>(bytes));
  }
  const auto allocation =
      location.in_shared ? std::nullopt : analysis.loaded.allocation_at(location.address);
  if (!allocation) return NAN;
  const ElementType type = analysis.launch->allocations[*allocation].content.type;
  moment.state.memory().read(location.address, std::span(bytes).first(bytes_of(type)));
  return decode_element(type, bytes.data());
}

}  // namespace warpscope
