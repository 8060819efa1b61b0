#pragma once

#include "kernels/source/unit.h"
#include "launch/toolchain.h"

namespace warpscope::source {

/// Gives `request` the unit's device code, which is all that NVRTC takes. What no device code or
/// `request.instantiate` needs is blanked, so that each line keeps its number.
/// With `only_kernel`, the other kernels go too, and with them what only they need.
void put_device_code(const Unit& unit, CompileRequest& request, std::string_view only_kernel = {});

/// The words that the device code of `kernel`, or its template's `instance`, is made of.
std::set<std::string_view> words_used_by(const Unit& unit, std::string_view kernel,
                                         std::string_view instance);

/// The headers that were left out although they may be more than host code: those in quotes that
/// are not there, and libraries for device code that warpscope does not have.
std::vector<std::string> missing_headers(const Unit& unit);

}  // namespace warpscope::source
