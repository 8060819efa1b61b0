#pragma once

#include <cuda_runtime_api.h>

#include "arch/profile.h"

/// What the runtime says about the emulated GPU.
namespace warpscope::runtime {

/// A feature that the emulator lacks is 0, so that a program which asks first takes its other way.
int attribute_of(const arch::GpuProfile& gpu, cudaDeviceAttr attribute);
cudaDeviceProp properties_of(const arch::GpuProfile& gpu);
uint64_t memory_bytes_of(const arch::GpuProfile& gpu);
/// The value that a valid limit has until the program sets it.
size_t default_limit(const arch::GpuProfile& gpu, cudaLimit limit);

}  // namespace warpscope::runtime
