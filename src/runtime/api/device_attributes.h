#pragma once

#include <cuda_runtime_api.h>

#include "runtime/emulated_device.h"

/// What the runtime says about the emulated GPU.
namespace warpscope::runtime {

/// A feature that the emulator lacks is 0, so that a program which asks first takes its other way.
int attribute_of(const EmulatedDevice& device, cudaDeviceAttr attribute);
cudaDeviceProp properties_of(const EmulatedDevice& device);

}  // namespace warpscope::runtime
