#include "platform/encoding.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>

#include <simdutf.h>
#include "base/error.h"

namespace warpscope {
namespace {

/// The detectors of ICU and uchardet go by the letters of prose, and misread code with one umlaut.
const char* encoding_of(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  if (const char* const marked = ucnv_detectUnicodeSignature(
          bytes.data(), static_cast<int32_t>(bytes.size()), nullptr, &status))
    return marked;
  return is_utf8(bytes) ? "UTF-8" : "windows-1252";
}

}  // namespace

bool is_utf8(std::string_view bytes) { return simdutf::validate_utf8(bytes.data(), bytes.size()); }

std::string decode_text(std::string_view bytes) {
  if (bytes.empty()) return {};
  UErrorCode status = U_ZERO_ERROR;
  const char* const encoding = encoding_of(bytes);
  std::string text;
  const auto convert = [&] {
    status = U_ZERO_ERROR;
    return ucnv_convert("UTF-8", encoding, text.data(), static_cast<int32_t>(text.size()),
                        bytes.data(), static_cast<int32_t>(bytes.size()), &status);
  };
  text.resize(convert());
  convert();
  if (U_FAILURE(status) != 0)
    fail("This text cannot be read as {}. Save it as UTF-8.", std::string(encoding));
  if (text.starts_with("\ufeff")) text.erase(0, 3);

  // In place, for a table can be large.
  size_t length = 0;
  char previous = 0;
  for (const char letter : text) {
    if (letter != '\n' || previous != '\r') text[length++] = letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  text.resize(length);
  return text;
}

std::string with_joined_accents(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string joined;
  icu::StringByteSink sink(&joined);
  icu::Normalizer2::getNFCInstance(status)->normalizeUTF8(0, text, sink, nullptr, status);
  return joined;
}

}  // namespace warpscope
