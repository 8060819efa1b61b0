#pragma once

#include <map>
#include <string>
#include <vector>

#include "ptx/module.h"

namespace warpscope::ptx {

/// A C++ type, as far as a picture needs it.
struct SourceType {
  enum class Kind : uint8_t { other, boolean, signed_integer, unsigned_integer, real, texture };

  /// The numbers in a structure whose members all have one type, such as `float4`.
  struct Members {
    Kind kind = Kind::other;  ///< stays so for any other structure
    int bytes = 0;            ///< of one number
    /// ".x", ".y" and so on, in the order of memory. Empty for a very large structure.
    std::vector<std::string> names;
  };

  Kind kind = Kind::other;  ///< of the element, for an array or pointer
  int bytes = 0;            ///< of the element
  bool is_pointer = false;
  bool holds_pointer = false;     ///< the element is one, or is a structure with one
  bool is_const = false;          ///< the element cannot be written
  std::vector<uint64_t> extents;  ///< {16, 17} for float[16][17]
  Members members;                ///< of the element
};

/// Instructions `begin` to `end` of a function.
struct CodeRange {
  uint32_t begin = 0;
  uint32_t end = UINT32_MAX;

  bool contains(uint32_t position) const { return position >= begin && position < end; }
};

struct PointerMember {
  std::string name;  ///< "cells", or "inner.cells"
  uint64_t offset = 0;
  SourceType type;
};

struct SourceVariable {
  struct InRegister {
    CodeRange range;
    uint32_t reg;
  };

  std::string name;
  SourceType type;
  int line = 0;  ///< of its declaration, in whichever file that is
  bool is_parameter = false;
  /// Of a parameter that is a structure, or points to one.
  std::vector<PointerMember> pointer_members;
  CodeRange scope;
  // Where its value is: at most one of the following.
  std::vector<InRegister> registers;
  std::string symbol;  ///< a PTX variable, with `offset`
  uint64_t offset = 0;
  std::optional<uint64_t> constant;
};

/// What a -G build says about the names in the source.
struct DebugInfo {
  /// By PTX function name, in the order of the source.
  std::map<std::string, std::vector<SourceVariable>> variables;
  /// The types of shared, constant and global variables, by PTX name.
  std::map<std::string, SourceType> symbol_types;
  /// The sizes of the named types that the device code uses.
  std::map<std::string, uint64_t, std::less<>> type_sizes;
};

/// Empty for a build without -G.
DebugInfo read_debug_info(const Module& module);

}  // namespace warpscope::ptx
