#pragma once

#include "kernels/formula.h"
#include "launch/extras.h"

namespace warpscope {

/// What a reference may know of its launch.
struct ReferenceInputs {
  Names names;
  Size size;
  Dim3 block;
  size_t output = 0;
  std::shared_ptr<const Array> expected;
};

/// How far a result of `type` may lie from element `index` of `values` only because a sum was taken
/// in another order.
double summation_tolerance(const Array& values, uint64_t index, ElementType type);

/// `name` is a manifest's `reference`.
Reference make_reference(const std::string& name, const ReferenceInputs& inputs);

}  // namespace warpscope
