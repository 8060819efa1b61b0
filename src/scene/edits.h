#pragma once

#include "scene/scene.h"

namespace warpscope {

/// The rules by which a change to a scene changes the rest of it.

/// Keeps of a scene what still means something after its launch has changed.
void forget_details(Scene& scene, const Scene& old);
/// The selection keeps to its element, and so changes block and thread. `shown` is the scene's.
void change_block(Scene& scene, const Launch& shown, Dim3 block);
/// Kernels that do the same job keep the launch, so that they can be compared.
void change_kernel(Scene& scene, LaunchConfig next);
/// Between the tiny case for the board and the kernel's usual one.
void toggle_board(Scene& scene);
void use_sweep_cell(Scene& scene, const SweepGrid& grid, size_t place);

}  // namespace warpscope
