#pragma once

#include "analysis/check/check.h"
#include "launch/loaded_launch.h"
#include "sim/check/checker.h"

namespace warpscope {

/// Turns the violations that `checker` found into one report for each bug, and adds the reports to
/// `check_result`. A hang is left out if it may come from waiting for a block that was not run.
void add_reports(CheckResult& check_result, const sim::Checker& checker, Compiler& compiler,
                 const Launch& launch, const Build& build, const LoadedLaunch& loaded,
                 const CheckOptions& options, bool has_skipped_blocks, const std::stop_token& stop);

}  // namespace warpscope
