#pragma once

#include "launch/gpu.h"

namespace warpscope::cuda {

/// As Gpus::run_guarded. `child` is the command that calls serve_guarded_run.
GuardedAnswer run_guarded_by(const std::vector<std::string>& child, const Gpu& gpu,
                             const Launch& launch, const GuardedOrder& order,
                             const std::stop_token& stop);

/// The child's side: takes one order from standard input, and answers on standard output.
/// `compiler_within` gives a compiler that takes at most so many seconds.
void serve_guarded_run(const std::function<Compiler&(double)>& compiler_within);

}  // namespace warpscope::cuda
