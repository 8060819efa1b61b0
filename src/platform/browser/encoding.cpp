#include "platform/encoding.h"

#include <algorithm>

#include "base/browser/host.h"
#include "base/text.h"

namespace warpscope {

bool is_utf8(std::string_view bytes) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  for (;;) {
    bytes.remove_prefix(std::ranges::find_if_not(bytes, is_ascii) - bytes.begin());
    if (bytes.empty()) return true;
    if (!take_character(bytes)) return false;
  }
}

std::string to_utf8(std::string_view bytes) {
  if (is_utf8(bytes)) return std::string(bytes);
  return host::answer_of(host::convert_to_utf8(bytes.data(), bytes.size()));
}

std::string with_joined_accents(std::string_view text) {
  // In UTF-8, no character below the first accent, U+0300, has a byte this high.
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0xcc; }))
    return std::string(text);
  return host::answer_of(host::join_accents(text.data(), text.size()));
}

}  // namespace warpscope
