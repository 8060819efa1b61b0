#pragma once

#include <span>
#include <stop_token>

#include "base/message.h"
#include "launch/compiler.h"

namespace warpscope {

/// What the emulator counts in a launch's first block, and what follows for its card. All modelled.
struct Facts {
  double idle_lanes = 0;  ///< a share: lanes without a thread, masked off, or outside the array
  double sectors = 0;     ///< for each request to global memory
  double conflicts = 0;   ///< for each request to shared memory
  double occupancy = 0;
  double waves = 0;  ///< the grid, over the blocks that the card holds at once
  double reuse = 0;  ///< how often a value is used, once it has been loaded from global memory
  double instructions = 0;  ///< of all warps, for each 32 elements
};

struct FactKind {
  std::string_view name;  ///< in CSV and JSON, and for --colours
  Phrase title;
  double Facts::* value;
  bool is_share;

  Message text(const Facts& facts) const;
};
std::span<const FactKind> fact_kinds();
const FactKind& find_fact_kind(std::string_view name);

Facts count_facts(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                  const std::stop_token& stop);

}  // namespace warpscope
