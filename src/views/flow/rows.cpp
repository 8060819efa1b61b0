#include "views/flow/rows.h"

namespace warpscope {

FlowRows::FlowRows(const Canvas& canvas, const DataFlow& flow, const Rect& room, uint32_t current,
                   const Zoom& zoom) {
  for (uint32_t round = 0; round < flow.rounds.size(); ++round) {
    for (uint32_t strip = 0; strip < flow.rounds[round].strips.size(); ++strip)
      rows_.push_back({round, strip, {}});
  }
  const auto fitting = std::clamp<ptrdiff_t>(static_cast<ptrdiff_t>(room.h / (1.05 * canvas.row())),
                                             1, std::ssize(rows_));
  const ptrdiff_t place = std::ranges::lower_bound(rows_, current, {}, &Row::round) - rows_.begin();
  // The picture scrolls by half pages, so that it stands still for a few steps.
  const ptrdiff_t half = std::max<ptrdiff_t>(fitting / 2, 1);
  const ptrdiff_t first =
      std::clamp<ptrdiff_t>((place - half / 2) / half * half, 0, std::ssize(rows_) - fitting);
  rows_ = {rows_.begin() + first, rows_.begin() + first + fitting};

  const auto count_of = [&](const Row& row) {
    return flow.rounds[row.round].strips[row.strip].columns.size();
  };
  // An input that is much longer than everything computed from it gets its own scale.
  size_t most_made = 0;
  for (const Row& row : rows_) {
    if (!flow.rounds[row.round].workers.empty()) most_made = std::max(most_made, count_of(row));
  }
  size_t most = count_of(std::ranges::max(rows_, {}, count_of));
  if (most_made > 4 && most > 2 * most_made) most = most_made;
  pitch_ = std::min(room.h / static_cast<double>(fitting), canvas.ems(8));
  const Rect all = room.centred(std::min(room.w, canvas.ems(6) * static_cast<double>(most)),
                                pitch_ * static_cast<double>(fitting));
  longest_ = Lattice(all, 1, most, zoom);
  const double cell = longest_.cell_width();
  const double text = 1.25 * canvas.style().tiny;
  const double height = canvas.fits_value(cell, text) && pitch_ > 1.6 * text
                            ? std::clamp(0.42 * pitch_, text, canvas.ems(2))
                            : std::min(0.3 * pitch_, canvas.em());
  for (Row& row : rows_) {
    const auto count = static_cast<double>(count_of(row));
    const Rect band{all.x, all.y + pitch_ * static_cast<double>(&row - rows_.data()), all.w,
                    pitch_};
    if (count_of(row) > most) {
      row.cells = Lattice(band.centred(band.w, height), 1, count_of(row), zoom);
      continue;
    }
    // A row with only a few results gets cells wide enough for their values, and does not zoom.
    if (count <= 4 && cell < canvas.ems(3) && all.w > canvas.ems(6) * count) {
      row.cells = Lattice(
          Rect(band)
              .cut_left(canvas.ems(3) * count)
              .centred(canvas.ems(3) * count, std::max(height, std::min(text, 0.8 * pitch_))),
          1, count_of(row));
      continue;
    }
    // A row that lacks only a few cells at its edges is centred.
    const double offset = count > 0.75 * static_cast<double>(most)
                              ? std::floor((static_cast<double>(most) - count) / 2)
                              : 0;
    const double from = std::max(longest_.window.x - offset, 0.0);
    const double to = std::min(longest_.window.right() - offset, count);
    const double shown = std::max(to - from, 1e-9);
    row.cells = Lattice({all.x + (from + offset - longest_.window.x) * cell,
                         band.centre().y - height / 2, shown * cell, height},
                        1, count_of(row));
    row.cells.window = {from, 0, shown, 1};
  }
}

std::optional<Rect> FlowRows::cell_at(FlowPlace place) const {
  const auto key = [](const Row& row) { return std::pair(row.round, row.strip); };
  const auto row = std::ranges::lower_bound(rows_, std::pair(place.round, place.strip), {}, key);
  if (row == rows_.end() || key(*row) != std::pair(place.round, place.strip)) return std::nullopt;
  return row->cells.rect_of({0, place.column});
}

}  // namespace warpscope
