#pragma once

#include <optional>

#include "data/array.h"
#include "ptx/debug_info.h"

/// How the types of a kernel's source become the element types of its arrays.
namespace warpscope {

/// The type of a number, or of the numbers in a structure such as `float4`. Nothing for a structure
/// whose members have different types.
std::optional<ElementType> element_type_of(const ptx::SourceType& type);

/// The element type of a C++ type as it is written, such as "unsigned int" or "float4". Nothing for
/// any other type, such as a structure of the user's.
std::optional<ElementType> element_type_called(std::string_view cpp_type);

/// "[5]" for `index` 5 of an array of numbers, and "[1].y" if its elements have the `members` of a
/// `float4`.
std::string subscript_of(uint64_t index, const std::vector<std::string>& members);

}  // namespace warpscope
