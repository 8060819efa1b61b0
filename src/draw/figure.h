#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "data/gpu_buffer.h"
#include "draw/fonts.h"
#include "draw/geometry.h"
#include "draw/hover.h"
#include "draw/theme.h"
#include "platform/bitmap.h"

namespace warpscope {

struct Box {
  Rect rect;
  Colour fill;
  Colour stroke;
  double stroke_width = 0;
  double radius = 0;
};

struct Line {
  std::vector<Point> points;
  Colour colour;
  double width = 0;  ///< 0 fills the shape instead, which must be convex
};

struct Text {
  Point baseline;  ///< at its left end
  std::string text;
  Font font;
  double size;
  Colour colour;
  bool continues = false;  ///< the line of the shape before, in another font
};

/// Numbers as colours, with a sample for each pixel at most. NaN is left clear.
struct HeatMap {
  /// The same numbers on the GPU: a matrix of floats, of which `window` is shown.
  struct OnDevice {
    std::shared_ptr<const GpuBuffer> buffer;
    uint32_t matrix_columns;
    uint32_t matrix_rows;
    Rect window;  ///< in elements
  };

  Rect rect;
  int columns = 1;
  int rows = 1;
  std::function<float(int column, int row)> sample;
  /// While these two stay the same, so do the samples, and a painter need not ask again.
  std::shared_ptr<const void> data;
  std::vector<double> key;
  ColourMap map = ColourMap::viridis;
  double least = 0;
  double most = 1;
  std::optional<OnDevice> on_device;
};

/// A picture from elsewhere, stretched smoothly over `rect`.
struct Image {
  Rect rect;
  std::shared_ptr<const Bitmap> bitmap;
};

/// Later shapes are cut to `rect`, until the next Clip. Without one, nothing is cut.
struct Clip {
  std::optional<Rect> rect;
};

using Primitive = std::variant<Box, Line, Text, HeatMap, Image, Clip>;

struct HitRegion {
  Rect rect;
  std::function<Hover(Point)> hover;
};

/// Shapes that are the same thing in each figure that has their key, and so can move.
struct Keyed {
  uint64_t key;
  Rect place;
  std::optional<Rect> origin;  ///< where it comes from when it is new
  size_t first = 0;            ///< of the figure's shapes
  size_t end = 0;
};

/// Something that is seen only on its way, as the figure follows one without its key.
struct Passing {
  uint64_t key;
  Rect from;
  Rect to;
  std::vector<Primitive> shapes;  ///< at `from`
};

/// A part of a view that the wheel zooms.
struct ZoomArea {
  std::string name;  ///< in Scene::zooms
  Rect rect;
  double most = 1;
};

/// A corner of the block that can be dragged.
struct BlockHandle {
  Point place;
  /// How many threads wider and higher a drag by `moved` makes the block.
  std::function<Point(Point moved)> growth;
};

/// Where one view lies.
struct ViewPlace {
  std::string name;
  Rect rect;
  bool is_pinned = false;
  std::optional<Rect> picture;  ///< the room under the caption; none where words stand instead
  std::vector<ZoomArea> zoom_areas;
  std::optional<std::pair<int, int>> scrolls;  ///< the range of Scene::source_scroll
  std::optional<BlockHandle> handle;
};

/// A picture as shapes, in the order of painting. It keeps alive all that it refers to.
struct Figure {
  double width = 0;
  double height = 0;
  std::vector<Primitive> shapes;
  std::vector<HitRegion> hits;
  std::vector<ViewPlace> views;
  /// The words that should have been drawn, and had no room.
  std::vector<std::string> dropped;
  std::vector<Keyed> keyed;  ///< in the order of their shapes
  std::vector<Passing> passing;
  double time = 0;  ///< says which of two figures of a run is the later

  /// Of the topmost region at `point`.
  Hover hover_at(Point point) const {
    for (size_t i = hits.size(); i-- > 0;) {
      if (hits[i].rect.contains(point)) return hits[i].hover(point);
    }
    return {};
  }
  const ViewPlace* view_at(Point point) const {
    const auto found = std::ranges::find_if(
        views, [&](const ViewPlace& view) { return view.rect.contains(point); });
    return found == views.end() ? nullptr : &*found;
  }
};

}  // namespace warpscope
