#pragma once

#include <string>

namespace warpscope::source {

/// Breaks everything that a compiler might take for a directive that reads a file, however it is
/// written: with a macro for the name, a digraph, comments, or split over lines. Every line keeps
/// its number.
///
/// This deliberately does not use the scanner, and ignores what is a comment or a string. A
/// difference between the scanner's reading and the compiler's therefore cannot hide a directive.
void disable_includes(std::string& text);

}  // namespace warpscope::source
