#pragma once

#include <nlohmann/json.hpp>

#include "launch/gpu.h"
#include "launch/problem.h"

namespace warpscope {

/// What the child processes are sent, and what they answer.

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileRequest, source, file_name, defines, include_folders,
                                   instantiate, capability, output, headers, prelude)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Compiled, ptx, cubin, instantiated, capability, registers,
                                   unset_variables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GuardedOrder, time_limit, measuring_seconds, logs_blocks,
                                   times_transfer, compile_limit)

nlohmann::json problem_json(const std::exception& error);
/// Throws what problem_json was given, if `answer` came from it.
void throw_any_problem(const nlohmann::json& answer);

/// Without its card, and with only those extras that can make a GPU refuse it.
nlohmann::json launch_json(const Launch& launch);
Launch launch_from(const nlohmann::json& json);

/// Without the printed text, which is sent before.
nlohmann::json answer_json(const GuardedAnswer& answer);
GuardedAnswer answer_from(const nlohmann::json& json, const Launch& launch);

}  // namespace warpscope
