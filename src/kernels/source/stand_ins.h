#pragma once

#include <set>
#include <string>
#include <string_view>

namespace warpscope::source {

/// NVRTC has none of the host's standard headers. This returns code that defines those of `words`
/// that device code usually takes from such headers.
std::string stand_ins_for(const std::set<std::string_view>& words);

bool is_stand_in_macro(std::string_view name);
/// Whether stand_ins_for can define `std::name`.
bool has_stand_in(std::string_view name);

}  // namespace warpscope::source
