#pragma once

#include "launch/gpu.h"

namespace warpscope::cuda {

/// Implements Gpus::measure_roofs.
RooflinePeaks measure_roofs(const Gpu& device, Compiler& compiler, const DeviceCode& probes,
                            const std::stop_token& stop);

}  // namespace warpscope::cuda
