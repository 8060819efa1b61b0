// The kernel's output, or its error.

#include <cmath>

#include "base/text.h"
#include "draw/chart.h"
#include "draw/lattice.h"
#include "views/printed.h"
#include "views/view.h"

namespace warpscope {
namespace {

/// The numbers that are drawn, by their index in the output.
struct Field {
  std::shared_ptr<const Outcome> outcome;
  const OutputArray* output;
  const Array* array;
  const Verification* verification;  ///< null unless it is of this output
  uint64_t columns;
  bool is_error;
  double least;
  double most;
  uint64_t count = 0;  ///< of the elements that are drawn

  Cell cell_of(uint64_t index) const { return {index / columns, index % columns}; }
  double at(uint64_t index) const {
    if (index >= count || !output->is_written(index)) return NAN;
    return is_error ? verification->error_at(cell_of(index)) : array->at(index);
  }
  /// A wrong histogram may also have empty bins, which are right as they are.
  bool lacks_values() const {
    constexpr uint64_t most_looked_at = 1 << 16;
    if (output->unwritten == 0 || verification == nullptr || count > most_looked_at)
      return output->unwritten > 0;
    for (uint64_t index = 0; index < count; ++index) {
      if (!output->is_written(index) && verification->error_at(cell_of(index)) != 0) return true;
    }
    return verification->passed;
  }
  ColourMap map() const { return is_error ? ColourMap::diverging : ColourMap::viridis; }
  Colour colour_of(double value) const {
    return colour_at(map(), (value - least) / (most - least));
  }
};

/// The output that has the element that was asked about, or else the last array.
const OutputArray& chosen_output(const Panel& panel) {
  const std::vector<OutputArray>& outputs = panel.results.outcome.value->outputs;
  const auto& asked = panel.scene.asked;
  const BlockAnalysis* const analysis = panel.results.analysis.value.get();
  const auto element = asked && !asked->in_shared && analysis != nullptr
                           ? analysis->element_at(asked->address)
                           : std::nullopt;
  const auto found = std::ranges::find_if(outputs, [&](const OutputArray& output) {
    return element && output.allocation == element->allocation;
  });
  if (found != outputs.end()) return *found;
  // A flag or a counter beside an array says less than the array.
  const auto last_array =
      std::find_if(outputs.rbegin(), outputs.rend(), [&](const OutputArray& output) {
        return element_count(panel.results.outcome.value->launch->allocations[output.allocation]
                                 .content.shape) > 1;
      });
  return last_array != outputs.rend() ? *last_array : outputs.back();
}

/// All elements, unless the kernel writes only the first few: at most one for each warp, as a
/// reduction does.
uint64_t used_count(const Outcome& outcome, const OutputArray& output) {
  const uint64_t count = outcome.arrays[output.allocation]->count();
  const uint64_t written = count - output.unwritten;
  const uint64_t warps =
      outcome.launch->grid.volume() * ceil_div(outcome.launch->block.volume(), warp_size);
  if (written == 0 || written > std::min(warps, count / 2) || !output.written) return count;
  return std::ranges::count(std::span(*output.written).first(written), 0) == 0 ? written : count;
}

Field field_of(const Panel& panel) {
  const auto& outcome = panel.results.outcome.value;
  const OutputArray& output = chosen_output(panel);
  const Array* const array = outcome->arrays[output.allocation].get();
  const bool is_verified =
      outcome->verification && outcome->launch->reference->output == output.allocation;
  const Verification* const verification = is_verified ? &*outcome->verification : nullptr;
  const uint64_t count = used_count(*outcome, output);
  const uint64_t columns = count < array->count() ? count : array->columns();
  if (panel.scene.shows_error && is_verified) {
    const double largest = verification->largest_error > 0 ? verification->largest_error : 1e-7;
    return {outcome, &output, array, verification, columns, true, -largest, largest, count};
  }
  const auto [least, most] = output.range;
  return {outcome, &output, array, verification,
          columns, false,   least, most > least ? most : least + std::max(std::abs(least), 1.0),
          count};
}

Message not_finite_text(const OutputArray& output) {
  std::vector<Message> parts;
  if (output.nans > 0)
    parts.push_back(counted(output.nans, "{} element is NaN", "{} elements are NaN"));
  if (output.infinities > 0)
    parts.push_back(
        counted(output.infinities, "{} element is infinite", "{} elements are infinite"));
  return parts.empty() ? "" : tr("{}, in purple.", join_with_and(parts));
}

Message caption_of(const Panel& panel, const Field& field) {
  const Outcome& outcome = *field.outcome;
  const Launch& launch = *outcome.launch;
  const std::string& array = launch.allocations[field.output->allocation].name;
  const Message name = code_name(array);
  if (!outcome.is_finished())
    return tr("{} fills in block by block: {} of {}.", name, grouped(outcome.blocks_run),
              grouped(outcome.blocks_planned));
  Message start;
  if (panel.results.outcome.is_current && launch.size() != panel.results.launch->size()) {
    start = tr("Size lowered to {}, for a launch under 100 ms.", launch.size_text()) + " ";
  } else if (outcome.is_sample()) {
    start = tr("A sample of {} of the {} blocks.", grouped(outcome.blocks_planned),
               grouped(launch.grid.volume())) +
            " ";
  }
  if (const Message text = not_finite_text(*field.output); !text.empty()) return start + text;
  if (field.count < field.array->count()) {
    return tr("The kernel writes the first {} of the {} elements of {}.", grouped(field.count),
              grouped(field.array->count()), name);
  }
  if (field.lacks_values()) {
    const auto [some, all] =
        std::pair(grouped(field.output->unwritten), grouped(field.array->count()));
    // Other launches in the same address space may well write them.
    return panel.results.launch->address_space
               ? tr("This launch leaves out {} of the {} elements, which are hatched.", some, all)
               : tr("{} of the {} elements were never written, and are hatched.", some, all);
  }
  if (field.verification == nullptr && field.count == 1)
    return start + tr("{} is {}. It is not verified.", name, rounded(field.at(0)));
  if (field.verification == nullptr)
    return start + tr("{} runs from {} to {}. It is not verified.", name,
                      rounded(field.output->range.least), rounded(field.output->range.most));
  const Verification& verification = *field.verification;
  if (!verification.passed) return start + tr("Wrong: {}", verification.complaint);
  const Message subject = verification.is_sample()
                              ? tr("In {} rows and {} columns, {}", verification.rows.size(),
                                   verification.columns.size(), name)
                              : name;
  const Message reference =
      launch.reference->given ? tr("the expected result") : tr("the CPU's result");
  if (verification.largest_error == 0) return start + tr("{} equals {}.", subject, reference);
  return start + (field.is_error ? tr("{} differs from {} by up to {:.2g}.", subject, reference,
                                      verification.largest_error)
                                 : tr("{} agrees with {} to within {:.2g}.", subject, reference,
                                      verification.largest_error));
}

Hover hover_of(const Field& field, const std::shared_ptr<const BlockAnalysis>& analysis,
               uint64_t index) {
  if (index >= field.count) return {};
  const Launch& launch = *field.outcome->launch;
  const size_t allocation = field.output->allocation;
  const Cell cell = field.cell_of(index);
  Hover hover{.tooltip = launch.element_name(allocation, cell)};
  hover.tooltip = field.array->is_unset(index) || !field.output->is_written(index)
                      ? tr("{} has not been written", hover.tooltip)
                      : compose("{} = {:.7g}", hover.tooltip, field.array->at(index));
  if (const Verification* const verification = field.verification;
      verification != nullptr && !std::isnan(verification->error_at(cell))) {
    hover.tooltip += "\n" + tr("error {}", rounded(verification->error_at(cell)));
  }
  if (!analysis || analysis->launch->size() != launch.size() ||
      analysis->launch->code.source != launch.code.source)
    return hover;
  if (const auto& coverage = analysis->launch->coverage;
      coverage && coverage->allocation == allocation) {
    hover.block = coverage->block_of(cell);
    if (coverage->has_thread_per_element()) hover.thread = coverage->thread_of(cell);
  }
  hover.location = {false, analysis->address_of({allocation, cell})};
  return hover;
}

/// Of the cells from `first` to `end` that one pixel covers: one that was compared, if any was.
uint64_t representative(const std::vector<uint64_t>& compared, uint64_t first, uint64_t end) {
  const auto found = std::ranges::lower_bound(compared, first);
  return found != compared.end() && *found < end ? *found : first;
}

HeatMap heat_map_of(const Field& field, const Lattice& lattice) {
  const Cell first = lattice.first_shown();
  const Cell count{lattice.end_shown().row - first.row, lattice.end_shown().column - first.column};
  const Rect rect = lattice.rect_of(first, count.row, count.column);
  const auto samples = [](uint64_t cells, double pixels) {
    return static_cast<int>(std::clamp(std::ceil(pixels), 1.0, static_cast<double>(cells)));
  };
  const Rect window{static_cast<double>(first.column), static_cast<double>(first.row),
                    static_cast<double>(count.column), static_cast<double>(count.row)};
  HeatMap map{.rect = rect,
              .columns = samples(count.column, rect.w),
              .rows = samples(count.row, rect.h),
              .data = field.outcome,
              .key = {window.x, window.y, window.w, window.h, static_cast<double>(lattice.columns),
                      field.is_error ? 1.0 : 0.0},
              .map = field.map(),
              .least = field.least,
              .most = field.most};
  map.sample = [field, first, count, width = lattice.columns, columns = map.columns,
                rows = map.rows](int column, int row) {
    const auto cell_at = [&](int x, int y) {
      return Cell{first.row + y * count.row / rows, first.column + x * count.column / columns};
    };
    Cell cell = cell_at(column, row);
    if (field.is_error && field.verification->is_sample()) {
      const Cell end = cell_at(column + 1, row + 1);
      cell = {representative(field.verification->rows, cell.row, end.row),
              representative(field.verification->columns, cell.column, end.column)};
    }
    return static_cast<float>(field.at(cell.row * width + cell.column));
  };
  if (field.output->on_device && !field.is_error && field.array->type() == ElementType::f32 &&
      lattice.rows * lattice.columns == field.array->count() && !field.output->written) {
    map.on_device = {field.output->on_device, static_cast<uint32_t>(lattice.columns),
                     static_cast<uint32_t>(lattice.rows), window};
  }
  return map;
}

void mark_selection(Panel& panel, const Field& field, const Lattice& lattice) {
  const Launch& launch = *panel.results.launch;
  const auto& coverage = launch.coverage;
  if (!coverage || coverage->allocation != field.output->allocation ||
      coverage->rows != lattice.rows || coverage->columns != field.columns)
    return;
  const Dim3 block = panel.block_in(launch.grid);
  const Rect rect = lattice
                        .rect_of(coverage->cell_of(block, first_index), coverage->block_rows(),
                                 coverage->block_columns())
                        .within(lattice.area);
  if (!rect.is_empty()) panel.canvas.highlight(rect);
  const Rect own =
      lattice.rect_of(coverage->cell_of(block, panel.thread_in(launch.block))).within(lattice.area);
  if (coverage->has_thread_per_element() && !own.is_empty()) panel.canvas.highlight(own);
}

constexpr Colour not_finite_colour = rgb(0xe020e0);

bool is_not_finite(const Field& field, uint64_t index) {
  return index < field.count && field.output->is_written(index) && !field.array->is_unset(index) &&
         !std::isfinite(field.array->at(index));
}

/// Areas of them from a coarse sample, and the first few so that none is too small to see.
void mark_not_finite(Canvas& canvas, const Field& field, const Lattice& lattice) {
  if (field.output->first_not_finite.empty()) return;
  const auto samples = [](double cells) {
    return static_cast<uint64_t>(std::min(std::ceil(cells), 96.0));
  };
  const Lattice coarse(lattice.area, samples(lattice.window.h), samples(lattice.window.w));
  const bool shows_all = lattice.window.w < 96 && lattice.window.h < 96;
  (shows_all ? lattice : coarse).for_each_shown([&](Cell /*cell*/, const Rect& rect) {
    const Cell cell = lattice.cell_at(rect.centre());
    if (is_not_finite(field, cell.row * lattice.columns + cell.column))
      canvas.fill(rect.within(lattice.area), not_finite_colour);
  });
  for (const uint64_t index : field.output->first_not_finite) {
    if (const Rect rect = lattice.shown_part({index / lattice.columns, index % lattice.columns});
        !rect.is_empty())
      canvas.fill(rect.at_least(canvas.space(Space::small)), not_finite_colour);
  }
}

void draw_matrix(Panel& panel, const Field& field, Rect room) {
  Canvas& canvas = panel.canvas;
  const uint64_t count = field.count;
  // The bar stands right beside the matrix, and both in the middle.
  const uint64_t columns = count > field.columns ? field.columns : best_columns(count, room);
  const double bar =
      canvas.space(Space::wide) + canvas.width(verbatim(field.is_error ? "-0.00e-00" : "-0.000"));
  const Rect fitted = Lattice::fitted({0, 0, room.w - bar, room.h}, ceil_div(count, columns),
                                      columns, canvas.ems(6))
                          .area;
  room = room.centred(std::min(fitted.w + bar, room.w), room.h);
  draw_colour_bar(canvas, room, field.map(), field.least, field.most);
  const Lattice lattice =
      Lattice::fitted(room.inset(2 * canvas.style().stroke), ceil_div(count, columns), columns,
                      canvas.ems(6), panel.zoom());
  if (lattice.area.is_empty()) return;

  const Outcome& outcome = *field.outcome;
  if (!outcome.is_finished() || outcome.is_sample() || field.output->unwritten > 0 ||
      (field.verification != nullptr &&
       (!field.verification->passed || (field.is_error && field.verification->is_sample())))) {
    canvas.hatch(lattice.area, field.output->unwritten > 0
                                   ? canvas.theme().tint(canvas.theme().warning, 0.6)
                                   : canvas.theme().tint(canvas.theme().rule, 0.6));
  }
  canvas.clip(lattice.area);
  canvas.heat_map(heat_map_of(field, lattice));
  canvas.clip(std::nullopt);
  mark_not_finite(canvas, field, lattice);
  if (lattice.cell_size() > canvas.em())
    lattice.draw_rules(canvas, canvas.theme().panel, 1, 1, 0.7);
  if (canvas.fits_value(lattice.cell_width(), lattice.cell_height())) {
    lattice.for_each_shown([&](Cell cell, const Rect& rect) {
      const uint64_t index = cell.row * columns + cell.column;
      if (!lattice.shows_all_of(cell)) return;
      if (is_not_finite(field, index)) {
        canvas.value(rect, field.array->at(index), ink_on(not_finite_colour));
      } else if (const double value = field.at(index); !std::isnan(value)) {
        canvas.value(rect, value, ink_on(field.colour_of(value)));
      }
    });
  }
  canvas.outline(lattice.area, output_colour());
  mark_selection(panel, field, lattice);
  lattice.allow_zoom(canvas);
  canvas.hit(lattice.area, [field, lattice, analysis = panel.results.analysis.value](Point point) {
    const Cell cell = lattice.cell_at(point);
    return hover_of(field, analysis, cell.row * lattice.columns + cell.column);
  });
}

void draw_bars(Panel& panel, const Field& field, const Rect& room) {
  Canvas& canvas = panel.canvas;
  const uint64_t count = field.count;
  const std::string& name = field.outcome->launch->allocations[field.output->allocation].name;
  const auto whole = [](double tick) { return tick == std::trunc(tick) ? rounded(tick) : ""; };
  const Chart chart(canvas, room,
                    {-0.5, static_cast<double>(count) - 0.5, false, tr("index"), whole},
                    {std::min(field.least, 0.0), std::max(field.most, 0.0), false,
                     field.is_error ? tr("error") : name});
  const Lattice lattice(chart.area(), 1, count);
  for (uint64_t index = 0; index < count; ++index) {
    const double value = field.at(index);
    const Rect all = lattice.rect_of({0, index});
    if (!field.output->is_written(index) ||
        (field.outcome->is_sample() && field.array->is_unset(index)))
      canvas.hatch(all, field.outcome->is_sample() ? canvas.theme().rule : canvas.theme().warning);
    if (is_not_finite(field, index)) {
      canvas.fill(all.at_least(2 * canvas.style().stroke), not_finite_colour);
      canvas.value(all.centred(all.w, canvas.row()), field.array->at(index),
                   ink_on(not_finite_colour));
    }
    if (!std::isfinite(value)) continue;
    const Rect column = lattice.rect_of({0, index})
                            .inset(lattice.cell_width() > 6 ? 0.1 * lattice.cell_width() : 0, 0);
    canvas.fill({column.x, std::min(chart.y(value), chart.y(0)), column.w,
                 std::abs(chart.y(value) - chart.y(0))},
                output_colour());
  }
  canvas.hit(chart.area(), [field, lattice, analysis = panel.results.analysis.value](Point point) {
    return hover_of(field, analysis, lattice.cell_at(point).column);
  });
}

void draw_result(Panel& panel) {
  if (!panel.has(panel.results.outcome)) return;
  const Outcome& outcome = *panel.results.outcome.value;
  if (!outcome.output() && outcome.printed.empty())
    return panel.say(tr("This kernel has no array that it can write to."));
  if (!outcome.output()) {
    const Message where = outcome.device.empty() ? tr("Computed here by the emulator")
                                                 : tr("Computed here on the GPU");
    return draw_printed(panel.canvas, outcome.printed,
                        panel.frame(tr("The kernel printed:"), {where}));
  }
  const Field field = field_of(panel);
  const Message route =
      panel.results.texture_route.empty() ? "" : "; " + panel.results.texture_route;
  Rect room = outcome.device.empty()
                  ? panel.frame(caption_of(panel, field), {tr("Computed here by the emulator")})
                  : panel.frame(caption_of(panel, field),
                                {tr("Computed here on {}", outcome.device) + route,
                                 tr("On the GPU") + route, tr("Computed here on the GPU")});
  if (outcome.is_sample() &&
      (field.output->written ||
       outcome.launch->allocations[field.output->allocation].content.fill == Fill::unset))
    draw_legend(panel.canvas, room, {{tr("not in the sample"), panel.canvas.theme().rule, true}});
  field.count == field.columns&& field.columns <= 1024 ? draw_bars(panel, field, room)
                                                       : draw_matrix(panel, field, room);
}

}  // namespace

View result_view() {
  return {
      "result", phrase("Result"),
      phrase("What the kernel wrote, compared with the CPU's answer in double precision. Scroll to "
             "zoom, and drag to move."),
      needs_outcome, draw_result};
}

}  // namespace warpscope
