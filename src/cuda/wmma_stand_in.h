#pragma once

namespace warpscope::cuda {

/// The text of a header with the part of nvcuda::wmma that the built-in kernels use.
/// NVIDIA's mma.h may not be redistributed, so this stands in where that is missing.
const char* wmma_stand_in();

}  // namespace warpscope::cuda
