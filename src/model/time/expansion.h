#pragma once

#include <optional>

#include "sim/op.h"

namespace warpscope::model {

/// The machine instructions that one PTX instruction becomes.
struct Expansion {
  float issued = 0;
  // Of those, how many take a turn of each pipe.
  float fp32 = 0;
  float integer = 0;
  float multiply = 0;
  float special = 0;
  float fp64 = 0;
  // The longest chain among them, by the pipe whose latency each link has.
  float plain_links = 0;
  float special_links = 0;
  float fp64_links = 0;
  bool branches = false;  ///< past a slow path, so nothing is moved across it
};

/// Without what memory and tensor cores add. Nothing for an instruction that the model does not
/// know.
std::optional<Expansion> expansion_of(const sim::Op& op, int capability);

inline bool is_division(const sim::Op& op) {
  return traits_of(op.opcode).cost == sim::CostClass::divide;
}

constexpr Expansion only_issued{.issued = 1};
/// An address as base + index × size.
constexpr Expansion scaled_address{.issued = 1, .multiply = 2, .plain_links = 1.5};
/// An integer division whose divisor's reciprocal is at hand.
constexpr Expansion prepared_division{.issued = 7, .integer = 3, .multiply = 3, .plain_links = 7};
/// What stands in for an instruction that the model does not know.
constexpr Expansion unknown_instruction{.issued = 4, .integer = 4, .plain_links = 4};

}  // namespace warpscope::model
