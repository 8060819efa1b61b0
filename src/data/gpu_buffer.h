#pragma once

namespace warpscope {

/// An array that lies in a GPU's memory. The `cuda` library creates such buffers and the window
/// turns them into textures. All other code only passes them on.
class GpuBuffer {
 public:
  virtual ~GpuBuffer() = default;
};

}  // namespace warpscope
