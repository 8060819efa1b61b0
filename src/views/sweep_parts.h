#pragma once

#include "base/message.h"
#include "views/view.h"

/// The parts of the `sweep` view.
namespace warpscope {

/// What they share: the sweep, the number that is shown of it, and the two cells to compare.
struct SweepStory {
  explicit SweepStory(const Panel& panel);

  std::shared_ptr<const Sweep> sweep;
  const SweepGrid& grid;
  const SweepColumn* fact = nullptr;  ///< null for the speed
  Message speed_unit;
  std::optional<size_t> current;
  std::optional<size_t> other;

  const std::string& label(size_t place) const { return grid.places[place].label; }
  /// Null while it waits.
  const Trial* trial(std::optional<size_t> place) const;
  std::optional<double> value(size_t place) const;
  /// How many cells stay empty because a live page lacks their code.
  size_t not_carried() const;
  Message value_name() const { return fact != nullptr ? Message(fact->title) : speed_unit; }
  Hover hover(size_t place) const;
};

void draw_sweep_table(Canvas& canvas, const SweepStory& story, Rect room);
/// For a sweep with one axis.
void draw_sweep_curve(Canvas& canvas, const SweepStory& story, Rect room);

}  // namespace warpscope
