#include "draw/fonts.h"
#include "draw/free_type.h"
// This header must follow FreeType's main header.
#include FT_ADVANCES_H

namespace warpscope {

Fonts::Fonts(const fs::path& folder) {
  constexpr size_t characters = 0x2c00;  // Enough for letters, arrows, mathematics and shapes.
  for (size_t i = 0; i < faces_.size(); ++i) {
    Face& face = faces_[i];
    face.bytes = read_file(folder / font_files[i], 32 << 20);
    const OpenFace open(face.bytes);
    const double em = open.get()->units_per_EM;
    face.ascent = open.get()->ascender / em;
    face.descent = -open.get()->descender / em;
    for (size_t character = 0; character < characters; ++character) {
      FT_Fixed advance = 0;
      const FT_UInt glyph = character == 0 ? 0 : FT_Get_Char_Index(open.get(), character);
      FT_Get_Advance(open.get(), glyph, FT_LOAD_NO_SCALE, &advance);
      face.is_there.push_back(glyph != 0);
      face.advances.push_back(static_cast<float>(static_cast<double>(advance) / em));
    }
  }
}

}  // namespace warpscope
