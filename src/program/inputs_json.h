#pragma once

#include <nlohmann/json.hpp>

#include "program/program_run.h"

/// How a program's inputs are stored, in its objects, in the cache and in a run's file.
namespace warpscope {

inline void to_json(nlohmann::json& json, const SharedText& text) { json = text.text(); }
inline void from_json(const nlohmann::json& json, SharedText& text) {
  text = json.get<std::string>();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Input, path, kind, state)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuiltFrom, sources, inputs)
// A run file of version 1 lacks the last two members.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CompiledUnit, file, folder, options, ptx,
                                                preprocessed, real_path)

inline std::string packed(const nlohmann::json& json) {
  std::string bytes;
  nlohmann::json::to_msgpack(json, bytes);
  return bytes;
}

}  // namespace warpscope
