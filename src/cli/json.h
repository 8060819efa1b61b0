#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "arch/finding.h"
#include "kernels/arguments.h"

namespace warpscope {

/// The command line speaks English.
inline void to_json(nlohmann::ordered_json& json, const Message& message) {
  json = message.english();
}

}  // namespace warpscope

namespace warpscope::cli {

using Json = nlohmann::ordered_json;

inline void print_json(const Json& json) {
  // A file name need not be UTF-8.
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

inline Json finding_json(const Finding& finding) {
  Json json{
      {"kind", name_of(finding.kind)}, {"lines", finding.lines}, {"message", finding.message}};
  if (finding.guessed) json["guessed"] = true;
  return json;
}

inline Json findings_json(const Finding& finding) { return Json::array({finding_json(finding)}); }

inline Json launch_json(const LaunchConfig& config, const Launch& launch, bool on_gpu) {
  const auto sides = [](Dim3 extent) { return Json{extent.x, extent.y, extent.z}; };
  Json json{{"kernel", launch.name},
            {"backend", on_gpu ? "cuda" : "emulator"},
            {"grid", sides(launch.grid)},
            {"block", sides(launch.block)}};
  for (const char letter : launch.sides()) json["size"].push_back(launch.size().side(letter));
  if (const auto notes = notes_on(config); !notes.empty()) json["notes"] = notes;
  return json;
}

}  // namespace warpscope::cli
