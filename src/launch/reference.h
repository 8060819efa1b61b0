#pragma once

#include <map>

#include "data/array_spec.h"

namespace warpscope {

struct Launch;

/// Says how a launch's output is verified: it names CPU code that computes the right result from
/// the inputs, or it holds the right result itself.
struct Reference {
  std::string name;                ///< "product", "expected" and so on; see docs/file-formats.md.
  size_t output = 0;               ///< The allocation that is verified.
  std::optional<ArraySpec> given;  ///< The result itself, for the reference "expected".
  std::map<std::string, int64_t, std::less<>> options;  ///< The kernel's options, such as STRIDE.

  bool operator==(const Reference&) const = default;
};

/// The right value of one element of an output.
struct Expected {
  double value;
  double tolerance;  ///< The difference that rounding can explain.
};

/// Whether the launch's reference exists, and the arrays have the types and shapes that it reads.
bool has_usable_reference(const Launch& launch);

/// Computes the launch's reference in double precision, for elements of one row from `first` on.
void compute_reference(const Launch& launch, const Arrays& arrays, Cell first,
                       std::span<Expected> out);

/// How far a result of `type` may lie from element `index` of `values` only because a sum was taken
/// in another order.
double summation_tolerance(const Array& values, uint64_t index, ElementType type);

}  // namespace warpscope
