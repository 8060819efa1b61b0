#pragma once

#include "launch/gpu.h"

namespace warpscope::cuda {

/// Implements Gpus::run_guarded. `child` is the command that calls serve_guarded_run.
GuardedRunOutput run_guarded_by(const std::vector<std::string>& child, const Gpu& gpu,
                                Compiler& compiler, const Launch& launch,
                                const GuardedRunOptions& order, const std::stop_token& stop);

/// The main function of the child. It reads one request from standard input, and answers on
/// standard output.
void serve_guarded_run();

}  // namespace warpscope::cuda
