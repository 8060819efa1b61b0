// Other ways to launch, and what a program can ask and set about a kernel.

#include <algorithm>

#include "base/text.h"
#include "runtime/runtime.h"

namespace warpscope::runtime {
namespace {

int most_threads_of(Runtime& runtime, LiveKernel& kernel) {
  const uint64_t bound = kernel.launch.program->kernel().most_threads;
  int threads = bound != 0 ? static_cast<int>(bound) : runtime.gpu.generation.threads_per_block;
  while (threads > warp_size && runtime.launcher.resident_blocks(kernel, threads, 0) == 0)
    threads -= warp_size;
  return threads;
}

}  // namespace

extern "C" {

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, size_t shared_bytes,
                                        cudaStream_t stream) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require(runtime.gpu.generation.capability >= 60, cudaErrorNotSupported);
    runtime.launcher.launch({function, grid, block, shared_bytes, stream, arguments, true});
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* how, const void* function,
                                void** arguments) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require(how != nullptr);
    LaunchWish wish{function,    how->gridDim, how->blockDim, how->dynamicSmemBytes,
                    how->stream, arguments};
    for (const cudaLaunchAttribute& attribute : std::span(how->attrs, how->numAttrs)) {
      // The others only concern speed.
      if (attribute.id == cudaLaunchAttributeClusterDimension) refuse_feature(tr("clusters"));
      if (attribute.id == cudaLaunchAttributeCooperative)
        wish.is_cooperative = attribute.val.cooperative != 0;
    }
    runtime.launcher.launch(wish);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    LiveKernel& kernel = runtime.modules.kernel(function);
    const sim::Program& program = *kernel.launch.program;
    const std::string_view ptx = kernel.module->unit->ptx;
    const std::string_view target =
        ptx.substr(ptx.find(".target sm_") + std::string_view(".target sm_").size(), 3);
    cudaFuncAttributes& out = result(attributes) = {};
    out.sharedSizeBytes = program.static_shared_bytes;
    for (const ptx::Variable& variable : program.module->variables)
      out.constSizeBytes += variable.space == ptx::Space::constant ? variable.bytes : 0;
    for (const auto& [variable, extent] : program.routines.front().locals)
      out.localSizeBytes +=
          program.module->variables[variable].space == ptx::Space::local ? extent.bytes : 0;
    out.maxThreadsPerBlock = most_threads_of(runtime, kernel);
    out.numRegs = runtime.modules.registers_of(kernel);
    out.ptxVersion =
        parse_number<int>(target.substr(0, target.find_first_not_of("0123456789"))).value_or(0);
    out.binaryVersion = runtime.gpu.generation.capability;
    out.maxDynamicSharedSizeBytes = kernel.most_dynamic_shared;
    out.preferredShmemCarveout = runtime.preferences.carveout_of(kernel);
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    LiveKernel& kernel = runtime.modules.kernel(function);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 && std::cmp_less_equal(value + kernel.launch.program->static_shared_bytes,
                                                runtime.gpu.generation.shared_per_block()));
      kernel.most_dynamic_shared = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= -1 && value <= 100);
      runtime.preferences.carveouts[&kernel] = value;
    } else {
      require(is_in_range(attribute, cudaFuncAttributeMax));
      refuse_feature(tr("clusters"));
    }
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache preference) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const LiveKernel& kernel = runtime.modules.kernel(function);
    require(is_in_range(preference, cudaFuncCachePreferEqual));
    runtime.preferences.kernel_caches[&kernel] = preference;
  });
}

/// Only compute capability 3.x had a choice of bank sizes.
cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig banks) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    runtime.modules.kernel(function);
    require(is_in_range(banks, cudaSharedMemBankSizeEightByte));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, size_t shared_bytes) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require(threads > 0);
    result(blocks) =
        runtime.launcher.resident_blocks(runtime.modules.kernel(function), threads, shared_bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags) {
  if (flags > cudaOccupancyDisableCachingOverride)
    return Runtime::call(__func__, [](Runtime&) { throw Failure(cudaErrorInvalidValue); });
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}
}

}  // namespace warpscope::runtime
