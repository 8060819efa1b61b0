#pragma once

#include <optional>

#include "sim/op.h"

namespace warpscope::model {

/// The machine instructions that ptxas generates for one PTX instruction, as counts.
struct Expansion {
  float issued = 0;
  // These count how many issue cycles of each execution pipeline the instructions take.
  float fp32 = 0;
  float integer = 0;
  float multiply = 0;
  float special = 0;
  float fp64 = 0;
  // These count the instructions in the longest dependency chain, by the pipeline whose latency
  // each one has.
  float plain_links = 0;
  float special_links = 0;
  float fp64_links = 0;
  /// Whether the code branches around a slow path. No instruction is moved across such a branch.
  bool branches = false;
};

/// Returns an instruction's expansion, without the costs of memory and tensor cores. Returns
/// nothing for an instruction that the model does not know.
std::optional<Expansion> expansion_of(const sim::Op& op, int capability);

inline bool is_division(const sim::Op& op) {
  return traits_of(op.opcode).cost == sim::CostClass::divide;
}

constexpr Expansion only_issued{.issued = 1};
/// The computation of an address as base + index × size.
constexpr Expansion scaled_address{.issued = 1, .multiply = 2, .plain_links = 1.5};
/// An integer division for which the divisor's reciprocal has already been computed.
constexpr Expansion prepared_division{.issued = 7, .integer = 3, .multiply = 3, .plain_links = 7};
/// The cost that is assumed for an instruction that the model does not know.
constexpr Expansion unknown_instruction{.issued = 4, .integer = 4, .plain_links = 4};

}  // namespace warpscope::model
