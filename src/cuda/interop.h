#pragma once

#include <functional>
#include <memory>
#include <string>

#include "cuda/buffer.h"

namespace warpscope::cuda {

/// Brings a matrix of floats from a device buffer into an OpenGL texture of the same size.
/// Use it on the thread that has the GL context, and destroy it before the texture.
class TextureLink {
 public:
  enum class Route : uint8_t { interop, copy };

  /// `texture` is an R32F GL_TEXTURE_2D. With Route::interop, a failure falls back to the copy.
  TextureLink(unsigned texture, uint32_t width, uint32_t height, int device, Route wanted);
  ~TextureLink();

  /// On the copy route, `upload` gets the floats in pinned memory, to hand them to GL.
  void update(const DeviceBuffer& source, const std::function<void(const float*)>& upload);

  Route route() const;
  /// Says why interop is not in use.
  const Message& reason() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpscope::cuda
