#pragma once

#include "cli/json.h"
#include "sweep/sweep.h"

/// A sweep as a table. Launches that were not reached are left out.
namespace warpscope::cli {

std::string sweep_csv(const Sweep& sweep);
Json sweep_json(const Sweep& sweep, bool on_gpu, bool is_complete);
/// Ends with why the fastest differs from the cell `compared`, or else from the slowest.
void print_sweep(const Sweep& sweep, const std::string& compared);

}  // namespace warpscope::cli
