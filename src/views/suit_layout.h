#pragma once

#include "views/page.h"

namespace warpscope {

inline bool follows_source(const Layout& layout) {
  return (needs_of(layout) & needs_inspection) != 0;
}

/// Adapts the scene to a layout. Layouts that follow the source step through the unoptimized code
/// line by line, and the others step through the optimized code phase by phase.
inline void suit_layout(Scene& scene, const Layout& layout) {
  scene.as_written = follows_source(layout);
  scene.stride = scene.as_written ? sim::Stride::line : sim::Stride::phase;
  scene.instruction.reset();
  if (!scene.as_written) scene.breakpoints.clear();
}

}  // namespace warpscope
