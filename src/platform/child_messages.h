#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string_view>

#include "base/dim3.h"
#include "base/error.h"
#include "platform/process.h"

/// The protocol between warpscope and its child processes. Each message is its length in 16
/// decimal digits, followed by CBOR.
namespace warpscope {

/// A Message keeps its id and arguments, so that the parent can translate it.
void to_json(nlohmann::json& json, const Message& message);
void from_json(const nlohmann::json& json, Message& message);
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dim3, x, y, z)

/// The bytes to send for `message`.
std::string framed(const nlohmann::json& message);

/// Returns nothing if no message begins within `seconds`. Fails if the child ends instead; `job`
/// then completes the sentence "The process that …".
std::optional<nlohmann::json> receive_from_child(Process& child, const Message& job, double seconds,
                                                 const std::stop_token& stop);

nlohmann::json receive_from_parent(const ParentLink& parent);

}  // namespace warpscope
