#pragma once

#include "measure/gpu_run.h"
#include "measure/transfer.h"

namespace warpscope {

struct GuardedResult {
  Outcome outcome;
  std::optional<Speed> speed;
  std::optional<BlockLog> log;
  std::optional<Transfer> transfer;
};

/// Runs an untrusted kernel in a child process, and verifies its result. See Gpus::run_guarded.
GuardedResult run_guarded(Gpus& gpus, Compiler& compiler, const Gpu& gpu,
                          const std::shared_ptr<const Launch>& launch,
                          const GuardedRunOptions& order, const std::stop_token& stop);

}  // namespace warpscope
