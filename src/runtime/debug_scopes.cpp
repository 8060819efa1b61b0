#include "runtime/debug_scopes.h"

#include <algorithm>

namespace warpscope::runtime {

DebugScopes::Found DebugScopes::around(Dwfl* modules, uintptr_t instruction) {
  Dwarf_Addr bias = 0;
  Found found{dwfl_addrdie(modules, instruction, &bias)};
  if (found.unit == nullptr) return found;
  const auto [known, is_new] = functions_.try_emplace(found.unit);
  Functions& functions = known->second;
  const auto add = [](Dwarf_Die* function, void* index) -> int {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(function, next, &base, &start, &end)) > 0;)
      static_cast<Functions*>(index)->emplace(start, *function);
    return DWARF_CB_OK;
  };
  if (is_new) dwarf_getfuncs(found.unit, add, &functions, 0);

  const Dwarf_Addr address = instruction - bias;
  const auto after = functions.upper_bound(address);
  if (after == functions.begin()) return found;
  Dwarf_Die entry = std::prev(after)->second;
  if (dwarf_haspc(&entry, address) != 1) return found;
  for (int ended = 0; ended == 0;) {
    if (dwarf_haspc(&entry, address) == 1) {
      ended = dwarf_child(&found.scopes.emplace_back(entry), &entry);
    } else {
      ended = dwarf_siblingof(&entry, &entry);
    }
  }
  std::ranges::reverse(found.scopes);
  return found;
}

}  // namespace warpscope::runtime
