#pragma once

#include "program/program_run.h"
#include "views/view.h"

namespace warpscope {

/// Draws the host's calls from top to bottom, with a column for each stream and each allocation.
void draw_calls(Panel& panel, const ProgramRun& run, std::optional<size_t> launch, Rect room);

}  // namespace warpscope
