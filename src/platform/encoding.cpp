#include "platform/encoding.h"

namespace warpscope {

std::string decode_text(std::string_view bytes) {
  if (bytes.empty()) return {};
  std::string text = to_utf8(bytes);
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  if (text.find('\r') == std::string::npos) return text;

  // The line ends are converted in place, because a CSV file can be large.
  size_t length = 0;
  char previous = 0;
  for (const char letter : text) {
    if (letter != '\n' || previous != '\r') text[length++] = letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  text.resize(length);
  return text;
}

}  // namespace warpscope
