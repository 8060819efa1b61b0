#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpscope {

std::string to_base64(std::string_view bytes);
/// Skips spaces and line ends. Returns nothing if `text` has any other invalid character.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace warpscope
