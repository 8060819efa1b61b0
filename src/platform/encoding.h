#pragma once

#include <string>
#include <string_view>

namespace warpscope {

/// UTF-8 with \n line ends, from Unicode with or without a byte order mark, or from Windows-1252.
std::string decode_text(std::string_view bytes);
bool is_utf8(std::string_view bytes);
/// With each accent joined to its letter. A Mac's file names and text copied from a PDF have them
/// apart, and we place letters by their widths alone.
std::string with_joined_accents(std::string_view text);

}  // namespace warpscope
