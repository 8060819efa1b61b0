#pragma once

#include <string>
#include <string_view>

namespace warpscope {

/// Converts a file's bytes to UTF-8 with \n line ends and no byte order mark.
std::string decode_text(std::string_view bytes);
/// The first step of decode_text. A byte order mark tells the encoding. Without one, bytes that
/// are not valid UTF-8 are read as Windows-1252.
std::string to_utf8(std::string_view bytes);
bool is_utf8(std::string_view bytes);
/// Joins each accent to its letter (Unicode's NFC). A Mac's file names and text copied from a PDF
/// keep them apart, and warpscope places letters by their widths alone.
std::string with_joined_accents(std::string_view text);

}  // namespace warpscope
