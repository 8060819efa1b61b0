#pragma once

#include "base/error.h"
#include "kernels/source/unit.h"

namespace warpscope::source {

/// Slides and web pages put no-break spaces, dashes and curly quotes into code, and the compiler
/// calls each an "unrecognized token". If `unit` has one outside its comments and strings, this
/// throws a CompileError that names the first such character and then repeats `error`.
void explain_any_typography(const Unit& unit, const Error& error);

}  // namespace warpscope::source
