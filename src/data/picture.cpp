#include "data/picture.h"

#include <algorithm>

#include "platform/bitmap.h"

namespace warpscope {

Array read_grey_picture(const fs::path& path) {
  const Bitmap bitmap = read_bitmap(path);
  Array grey(ElementType::u8,
             {static_cast<uint64_t>(bitmap.height), static_cast<uint64_t>(bitmap.width)});
  std::ranges::transform(bitmap.pixels, grey.bytes().begin(),
                         [](uint32_t pixel) { return static_cast<uint8_t>(pixel); });
  return grey;
}

}  // namespace warpscope
