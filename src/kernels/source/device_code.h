#pragma once

#include "kernels/source/unit.h"
#include "launch/toolchain.h"

namespace warpscope::source {

/// Puts the unit's device code into `request`, because NVRTC accepts no host code. Whatever neither
/// the device code nor `request.instantiate` needs is replaced by spaces, so each line keeps its
/// number. With `only_kernel`, the other kernels are removed too, along with what only they need.
void put_device_code(const Unit& unit, CompileRequest& request, std::string_view only_kernel = {});

/// The words in the device code that `kernel`, or its template instance `instance`, needs.
std::set<std::string_view> words_used_by(const Unit& unit, std::string_view kernel,
                                         std::string_view instance);

/// The headers that were left out although they may hold device code: quoted headers that were not
/// found, and device libraries that warpscope does not have.
std::vector<std::string> missing_headers(const Unit& unit);

}  // namespace warpscope::source
