#pragma once

#include <map>
#include <set>

#include "draw/lattice.h"
#include "views/view.h"

/// The parts of the `tiles` view.
namespace warpscope {

/// The allocations of C = A·B.
struct Product {
  size_t left;
  size_t right;
  size_t result;
};

/// How a thread's sum has come about in one phase: `before`, plus the products of `factors`.
struct SumEquation {
  float before = 0;
  std::vector<std::array<float, 2>> factors;
};

/// What they share: the traced block at one moment, and the thread that is followed.
struct TileStory {
  explicit TileStory(const Panel& panel);

  std::shared_ptr<const BlockAnalysis> analysis;
  std::shared_ptr<const sim::Moment> moment;
  const Launch& launch;
  const AccessPatterns& patterns;
  sim::Phase phase;
  uint32_t thread;
  std::optional<Product> product;
  bool colours_banks = false;

  // What that thread did in this phase. Shared addresses count from 0.
  std::set<uint64_t> global_reads;
  std::set<uint64_t> global_writes;
  std::set<uint64_t> shared_reads;
  std::set<uint64_t> shared_writes;

  std::optional<sim::Location> blamed;  ///< by the selected finding

  // Filled in as the parts are drawn, for what passes between them. A later one is larger.
  std::map<size_t, std::vector<Lattice>> global_lattices;  ///< by allocation
  std::map<const Tile*, std::vector<Lattice>> tile_lattices;

  uint32_t warp() const { return thread / warp_size; }
  const ArrayPattern& pattern_of(const Tile& tile) const {
    return patterns.tiles[&tile - analysis->tiles.data()];
  }
  /// Nothing where it is out of sight.
  std::optional<Rect> cell_of(sim::Location location) const;
  /// NaN for one in no array.
  double value_at(sim::Location location) const;
  /// The result of the thread's latest addition of a product.
  std::optional<float> sum() const;
  /// What the thread has multiplied in this phase.
  std::vector<std::array<float, 2>> multiplications() const;
  /// Nothing unless those products add up to sum(), as they do in a dot product.
  std::optional<SumEquation> equation() const;
};

double value_at(const BlockAnalysis& analysis, const sim::Moment& moment, sim::Location location);

// Marks on cells.
void mark_blame(Canvas& canvas, const Rect& cell);
/// One rectangle for each row, column or block of neighbours among `indices`, as far as in sight.
std::vector<Rect> merged_cells(const std::set<uint64_t>& indices, const Lattice& lattice);
/// A warp's colour beside the cell's own, or in a small cell all over it.
Rect warp_band(const Canvas& canvas, const Rect& cell);

/// Where an array is drawn.
struct ArrayPlace {
  Lattice lattice;
  Rect label;
  Align align = Align::centre;
  std::optional<Lattice> detail;  ///< a few cells of a long row, with room for their values
};

/// What an array of one dimension would like to have.
double row_place_height(const Canvas& canvas);
/// Such an array across `room`, with the cells around `focus` magnified below it.
ArrayPlace place_row(Canvas& canvas, Rect room, uint64_t count, uint64_t focus, const Zoom& zoom);

/// The kernel's arrays, with the parts that the block has fetched.
void draw_global_arrays(Panel& panel, TileStory& story, const std::vector<size_t>& allocations,
                        const Rect& room);
/// The cells of one of them that lie on `lattice`.
void draw_global_cells(Panel& panel, TileStory& story, size_t allocation, const Lattice& lattice);
void draw_shared_tiles(Panel& panel, TileStory& story, Rect room);
/// Returns the tile's colour.
Colour draw_shared_cells(Panel& panel, TileStory& story, const Tile& tile, const Lattice& lattice);
/// Which warp and thread compute each element of the block, where a thread has several.
void draw_block_tile(Panel& panel, const TileStory& story, Rect room);

/// The matrix in global memory that a window slides over.
std::optional<size_t> filtered_array(const TileStory& story);
/// That window close up, and its mask.
void draw_window(Panel& panel, TileStory& story, Rect room);
/// The lanes of the warp's atomic, each joined to its counter.
void draw_collisions(Panel& panel, const TileStory& story, Rect room);

/// The phases around the current one, and the warps that wait at the barrier, off the top of
/// `room`.
void draw_progress(Canvas& canvas, const TileStory& story, Rect& room);
/// The thread's register, and the terms that have been added to it.
void draw_sum(Canvas& canvas, const TileStory& story, Rect room);
void draw_loads(Canvas& canvas, const TileStory& story, Rect room);

}  // namespace warpscope
