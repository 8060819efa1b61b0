#pragma once

#include <map>
#include <memory>

#include "platform/bitmap.h"

namespace warpscope::ui {

/// A cache of OpenGL textures for bitmaps. A context must be current during the cache's whole life.
class ImageTextures {
 public:
  ImageTextures() = default;
  ImageTextures(const ImageTextures&) = delete;
  ImageTextures& operator=(const ImageTextures&) = delete;
  ~ImageTextures();

  /// Frees the textures that the last frame did not use.
  void begin_frame();
  unsigned name_of(const std::shared_ptr<const Bitmap>& bitmap);

 private:
  struct Texture {
    unsigned name = 0;
    bool is_used = false;
  };

  std::map<std::shared_ptr<const Bitmap>, Texture> textures_;
};

}  // namespace warpscope::ui
