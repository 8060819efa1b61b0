#pragma once

#include "runtime/context.h"

/// What a program can ask and set about a kernel.
namespace warpscope::runtime {

struct KernelAttributes {
  size_t static_shared_bytes = 0;
  size_t constant_bytes = 0;
  size_t local_bytes = 0;
  int most_threads = 0;  ///< In a block.
  int registers = 0;     ///< For each thread.
  int ptx_target = 0;    ///< The compute capability that the PTX was made for.
};

KernelAttributes attributes_of(DeviceContext& context, LoadedKernel& kernel);
void set_most_dynamic_shared(DeviceContext& context, LoadedKernel& kernel, int bytes);
void set_carveout(DeviceContext& context, const LoadedKernel& kernel, int percent);
/// The number of blocks that fit on one SM at once.
int resident_blocks(DeviceContext& context, LoadedKernel& kernel, int threads,
                    size_t dynamic_shared_bytes);

}  // namespace warpscope::runtime
