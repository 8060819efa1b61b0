#pragma once

#include "launch/gpu.h"

/// The `cuda` library implements the interfaces Toolchain and Gpus with NVIDIA's software: NVRTC,
/// nvPTXCompiler, the CUDA runtime and cuBLAS. A trusted kernel runs in this process through a
/// *runner*. Any other kernel is compiled in a child process, and makes a *guarded run* in another
/// one, so that a fault or an endless loop cannot harm the window.
namespace warpscope::cuda {

/// The GPUs of this machine. The CUDA runtime starts only when they are first listed.
std::unique_ptr<Gpus> make_gpus();

}  // namespace warpscope::cuda
