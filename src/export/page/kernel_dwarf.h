#pragma once

#include <set>

#include "ptx/module.h"

namespace warpscope::page {

using PtxWords = std::set<std::string_view>;

/// A module's debug information as PTX, with only what describes the functions, labels and
/// variables among `words`. The rest would give away the names and constants of other code.
std::string debug_sections_about(std::map<std::string, ptx::Section> sections,
                                 const PtxWords& words);

}  // namespace warpscope::page
