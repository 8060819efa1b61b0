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
    Kind kind = Kind::other;  ///< Stays `other` for any other structure.
    int bytes = 0;            ///< The size of one number.
    /// The names ".x", ".y" and so on, in memory order. Empty for a very large structure.
    std::vector<std::string> names;
  };

  Kind kind = Kind::other;  ///< For an array or a pointer, the kind of its element.
  int bytes = 0;            ///< The size of the element.
  bool is_pointer = false;
  bool holds_pointer = false;     ///< The element is a pointer, or a structure that has one.
  bool is_const = false;          ///< The element cannot be written.
  std::vector<uint64_t> extents;  ///< For float[16][17], {16, 17}.
  Members members;                ///< The members of the element.
};

/// The instructions of a function from index `begin` up to, but not including, `end`.
struct CodeRange {
  uint32_t begin = 0;
  uint32_t end = UINT32_MAX;

  bool contains(uint32_t position) const { return position >= begin && position < end; }
};

/// A pointer inside a structure.
struct PointerMember {
  std::string name;  ///< For example "cells" or "inner.cells".
  uint64_t offset = 0;
  SourceType type;
};

/// A variable or parameter of the C++ source, and where the PTX keeps its value.
struct SourceVariable {
  struct InRegister {
    CodeRange range;
    uint32_t reg;
  };

  std::string name;
  SourceType type;
  int line = 0;  ///< The line of its declaration, which may be in a header.
  bool is_parameter = false;
  /// Set only for a parameter that is a structure or points to one.
  std::vector<PointerMember> pointer_members;
  CodeRange scope;
  // The value is in at most one of three places: in registers, in a PTX variable, or in a constant.
  std::vector<InRegister> registers;
  std::string symbol;  ///< The PTX variable that holds the value, at `offset`.
  uint64_t offset = 0;
  std::optional<uint64_t> constant;
};

/// What a -G build says about the names in the source.
struct DebugInfo {
  /// The variables of each function, by its PTX name, in the order of the source.
  std::map<std::string, std::vector<SourceVariable>> variables;
  /// The types of shared, constant and global variables, by PTX name.
  std::map<std::string, SourceType> symbol_types;
  /// The sizes of the named types that the device code uses.
  std::map<std::string, uint64_t, std::less<>> type_sizes;
};

/// The result is empty for a build without -G.
DebugInfo read_debug_info(const Module& module);

}  // namespace warpscope::ptx
