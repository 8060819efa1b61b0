#include "platform/bitmap.h"

#include <array>
#include <cstring>

#include "base/browser/host.h"
#include "platform/system.h"

namespace warpscope {

Bitmap from_png(const fs::path& file, const std::string& bytes) {
  const std::string decoded = host::answer_of(host::decode_png(bytes.data(), bytes.size()));
  if (decoded.empty()) refuse_picture(file, tr("the PNG data is damaged"));
  std::array<int, 2> sides{};
  std::memcpy(sides.data(), decoded.data(), sizeof sides);
  Bitmap bitmap(sides[0], sides[1]);
  std::memcpy(bitmap.pixels.data(), &decoded[sizeof sides], decoded.size() - sizeof sides);
  bitmap.pixels = with_red_and_blue_swapped(std::move(bitmap.pixels));
  return bitmap;
}

Bitmap from_jpeg(const fs::path& /*file*/, const std::string& /*bytes*/) { refuse_in_browser(); }

std::string to_png(const Bitmap& bitmap) {
  return host::answer_of(host::encode_png(with_red_and_blue_swapped(bitmap.pixels).data(),
                                          bitmap.width, bitmap.height));
}

}  // namespace warpscope
