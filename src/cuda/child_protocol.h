#pragma once

#include <nlohmann/json.hpp>

#include "launch/gpu.h"
#include "launch/problem.h"

namespace warpscope {

/// The messages between warpscope and its child processes, which compile and run untrusted code.

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileRequest, source, file_name, defines, include_folders,
                                   instantiate, capability, output, headers, prelude, is_ptx)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Compiled, ptx, cubin, instantiated, capability, registers,
                                   unset_variables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GuardedRunOptions, time_limit, measuring_seconds, logs_blocks,
                                   times_transfer)

nlohmann::json problem_json(const std::exception& error);
/// If `answer` was made by problem_json, this throws the error that it describes.
void throw_any_problem(const nlohmann::json& answer);

/// The parts of a launch that a GPU needs, as the bytes of a launch file, with its machine code
/// under "code".
nlohmann::json launch_request(const Launch& whole, const Build& machine_code);
Launch launch_from(const nlohmann::json& request);

/// Leaves out the kernel's printed text, which the child has sent in an earlier message.
nlohmann::json answer_json(const GuardedRunOutput& answer);
GuardedRunOutput answer_from(const nlohmann::json& json, const Launch& launch);

}  // namespace warpscope
