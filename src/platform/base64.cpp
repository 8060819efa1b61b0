#include "platform/base64.h"

// Boost's codec is header-only, so the engine of live pages can compile this same file.
#include <boost/beast/core/detail/base64.hpp>

namespace warpscope {

namespace base64 = boost::beast::detail::base64;

std::string to_base64(std::string_view bytes) {
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string letters(text);
  std::erase_if(letters,
                [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); });
  const size_t unpadded = letters.find_last_not_of('=') + 1;
  std::string bytes(letters.size(), '\0');
  const auto [written, read] = base64::decode(bytes.data(), letters.data(), unpadded);
  if (read != unpadded || unpadded % 4 == 1) return std::nullopt;
  bytes.resize(written);
  return bytes;
}

}  // namespace warpscope
