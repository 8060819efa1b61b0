#pragma once

#include "cli/json.h"
#include "sweep/sweep.h"

/// Writes a sweep as a table, without the launches that it did not reach.
namespace warpscope::cli {

std::string sweep_csv(const Sweep& sweep);
Json sweep_json(const Sweep& sweep, bool on_gpu, bool is_complete);
/// The text ends by explaining how the fastest launch differs from the cell `compared`, or else
/// from the slowest.
void print_sweep(const Sweep& sweep, const std::string& compared);

}  // namespace warpscope::cli
