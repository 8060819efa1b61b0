#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H

#include <string>

#include "base/error.h"

namespace warpscope {

/// A font with its own instance of FreeType, so that each thread can open one.
class OpenFace {
 public:
  /// `bytes` must outlive this object.
  explicit OpenFace(const std::string& bytes) {
    if (FT_Init_FreeType(&library_) == 0 &&
        FT_New_Memory_Face(library_, reinterpret_cast<const FT_Byte*>(bytes.data()),
                           static_cast<FT_Long>(bytes.size()), 0, &face_) == 0) {
      return;
    }
    FT_Done_FreeType(library_);
    fail("A font in share/warpscope/fonts is damaged. Build or install warpscope again.");
  }
  OpenFace(const OpenFace&) = delete;
  OpenFace& operator=(const OpenFace&) = delete;
  ~OpenFace() { FT_Done_FreeType(library_); }

  FT_Face get() const { return face_; }

 private:
  FT_Library library_ = nullptr;
  FT_Face face_ = nullptr;
};

}  // namespace warpscope
