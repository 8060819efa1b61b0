#pragma once

#include "draw/figure.h"

/// Animation between two figures. Views know nothing of time; they only give keys to their shapes.
namespace warpscope {

/// Returns whether both figures have the same views in the same places, and shapes that could move.
bool can_blend(const Figure& from, const Figure& to);

/// Returns `to` with its keyed shapes moved `share` of the way from their places in `from`. If `to`
/// is the earlier figure of a run, shapes return to where they came from.
Figure blend(const Figure& from, const Figure& to, double share);

}  // namespace warpscope
