#pragma once

#include <optional>
#include <string>

#include "data/array_spec.h"

namespace warpscope {

constexpr uint64_t largest_array_bytes = uint64_t{16} << 30;

/// Returns the array that an `--arg` describes, which is a .npy or .csv file or `TYPE[SHAPE]:FILL`.
/// Returns nothing if the text is neither. If `wanted` is given, a file's elements are converted to
/// that type.
std::optional<ArraySpec> parse_array_argument(const std::string& text,
                                              std::optional<ElementType> wanted, uint64_t seed);

/// Parses the number `text`, and returns its bytes as a value of `type`. An error message calls the
/// kernel's parameter `parameter`.
std::vector<uint8_t> parse_number_argument(const std::string& text, ElementType type,
                                           const std::string& parameter);

}  // namespace warpscope
