#pragma once

#include <string>
#include <vector>

#include "arch/profile.h"
#include "base/message.h"
#include "launch/gpu.h"

namespace warpscope::cuda {

GpuList find_devices();

/// Explains why the CUDA runtime could not start. The versions are in CUDA's form, such as 13000.
Message explain_missing_gpu(int driver_version, int runtime_version, const std::string& error);

Message explain_old_gpu(const arch::GpuProfile& gpu, int runtime_version);

/// Makes `device` the calling thread's current device.
void use_device(const Gpu& device);
uint64_t free_memory();

}  // namespace warpscope::cuda
