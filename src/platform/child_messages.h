#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string_view>

#include "base/dim3.h"
#include "base/error.h"
#include "platform/process.h"

/// What warpscope and its child processes say to each other: a length in 16 digits, and then CBOR.
namespace warpscope {

/// A message keeps its id and arguments, for the parent to translate.
void to_json(nlohmann::json& json, const Message& message);
void from_json(const nlohmann::json& json, Message& message);
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dim3, x, y, z)

std::string framed(const nlohmann::json& message);

/// Nothing if none begins within `seconds`. `job` completes "The process that …", in case it ends.
std::optional<nlohmann::json> receive_from_child(Process& child, const Message& job, double seconds,
                                                 const std::stop_token& stop);

nlohmann::json receive_from_parent(const ParentLink& parent);

}  // namespace warpscope
