#pragma once

#include <elfutils/libdwfl.h>

#include <cstdint>
#include <map>
#include <vector>

namespace warpscope::runtime {

/// Finds the blocks and functions around an instruction of the host. libdw's own search walks
/// through the whole file each time, which takes quadratic time in a program with many calls. This
/// indexes each file's functions once.
class DebugScopes {
 public:
  struct Found {
    Dwarf_Die* unit = nullptr;
    std::vector<Dwarf_Die> scopes;  ///< The innermost scope is first, and the function is last.
  };

  Found around(Dwfl* modules, uintptr_t instruction);

 private:
  /// A unit's functions, by the start of each of their address ranges.
  using Functions = std::map<Dwarf_Addr, Dwarf_Die>;

  std::map<const Dwarf_Die*, Functions> functions_;  ///< By compilation unit.
};

}  // namespace warpscope::runtime
