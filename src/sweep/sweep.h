#pragma once

#include "sweep/survey.h"

namespace warpscope {

/// What the `sweep` view goes through, and shows of it.
struct SweepChoice {
  enum class Over : uint8_t { usual, blocks, all_blocks, parameters, sizes };
  Over over = Over::usual;  ///< the parameters where the kernel has some to try, else blocks
  std::string colours;      ///< the name of a fact; empty for the speed
  std::string compared;     ///< the label of the cell beside the current one; empty for the best
  bool operator==(const SweepChoice&) const = default;
};

/// One thing that a sweep varies: "x", "y", "block", "size", or a macro.
struct SweepAxis {
  std::string name;
  std::vector<std::string> values;

  bool is_macro() const { return name != "x" && name != "y" && name != "block" && name != "size"; }
  bool operator==(const SweepAxis&) const = default;
};

constexpr size_t most_sweep_cells = 10'000;

/// Reads NAME=A,B,C.
SweepAxis parse_axis(const std::string& text);
std::vector<SweepAxis> usual_axes(const LaunchConfig& base, SweepChoice::Over over);

/// `base` with the first value of each axis. Two launches have the same sweep if this is the same.
LaunchConfig first_launch(LaunchConfig base, const std::vector<SweepAxis>& axes);

/// Every combination of some axes' values. The first half of the axes runs across a table.
struct SweepGrid {
  struct Place {
    size_t column;
    size_t row;
    std::vector<std::string> values;  ///< by axis
    std::string label;                ///< "16×8", or "ROWS=8 DEPTH=16"
  };

  /// Of more than a thousand shapes of block, those that the card cannot run are left out.
  SweepGrid(const LaunchConfig& base, std::vector<SweepAxis> varied);

  std::vector<SweepAxis> axes;
  size_t axes_across;
  std::vector<std::string> columns;
  std::vector<std::string> rows;
  std::vector<Place> places;
  std::vector<LaunchConfig> launches;  ///< by place

  /// Lets the launches of a user's file follow their macros; see with_macros(). `base` is the one
  /// that the grid was made from. Compiles for each combination of the macros' values.
  void follow_macros(Compiler& compiler, const LaunchConfig& base, const std::stop_token& stop);

  bool varies(std::string_view name) const;
  /// The place whose values `launch` has.
  std::optional<size_t> place_of(const Launch& resolved) const;
  /// Takes "16x8" as well as "16×8".
  std::optional<size_t> place_called(std::string_view label) const;
  /// Gives `config` the values at `place`, but for a size.
  void apply_but_size(size_t place, LaunchConfig& config) const;
};

/// A grid, and the trials that have come in.
struct Sweep {
  std::shared_ptr<const SweepGrid> grid;
  std::vector<std::shared_ptr<const Trial>> trials;  ///< by place; null while it waits

  size_t done() const;
  /// Of the launches that are ranked; see Trial::is_ranked().
  std::optional<size_t> fastest() const;
  /// Names the fastest launch and those that it was chosen from, or says why none can be named.
  Message ranking() const;
  /// The macros whose values all give the same code and the same launch.
  std::vector<std::string> macros_without_effect() const;
};

}  // namespace warpscope
