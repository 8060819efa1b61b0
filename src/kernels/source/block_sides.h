#pragma once

#include "syntax/tokens.h"

/// What a kernel's own code says about the block that it must be launched with.
namespace warpscope::source {

/// The name that stands for the block's side along `axis`, which is "x", "y" or "z": `SIDE` in
/// `blockIdx.x * SIDE + threadIdx.x`. Null if `body` has no such expression.
const Token* side_in_index(Tokens body, std::string_view axis);

/// The names of the sides of a shared array that has one element for each thread, by axis: `W` and
/// `H` where `body` declares `__shared__ float s[H][W]`, and first uses it as in
/// `s[threadIdx.y][threadIdx.x] = …`. Empty if the kernel has no such array.
std::vector<const Token*> sides_of_shared_array(Tokens body);

}  // namespace warpscope::source
