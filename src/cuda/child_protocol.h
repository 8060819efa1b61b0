#pragma once

#include <nlohmann/json.hpp>

#include "launch/gpu.h"
#include "launch/problem.h"

namespace warpscope {

/// What the child processes are sent, and what they answer.

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileRequest, source, file_name, defines, include_folders,
                                   instantiate, capability, output, headers, prelude, is_ptx)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Compiled, ptx, cubin, instantiated, capability, registers,
                                   unset_variables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GuardedOrder, time_limit, measuring_seconds, logs_blocks,
                                   times_transfer)

nlohmann::json problem_json(const std::exception& error);
/// Throws what problem_json was given, if `answer` came from it.
void throw_any_problem(const nlohmann::json& answer);

/// The parts of a launch that a GPU needs, as the bytes of a launch file, with its machine code
/// under "code".
nlohmann::json launch_request(const Launch& whole, const Build& machine_code);
Launch launch_from(const nlohmann::json& request);

/// Without the printed text, which is sent before.
nlohmann::json answer_json(const GuardedAnswer& answer);
GuardedAnswer answer_from(const nlohmann::json& json, const Launch& launch);

}  // namespace warpscope
