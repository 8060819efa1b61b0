#include "platform/encoding.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>

#include <simdutf.h>
#include "base/error.h"

namespace warpscope {
namespace {

/// The detectors of ICU and uchardet are not used, because they rely on the letter frequencies of
/// prose, and misread source code that has a single umlaut.
const char* encoding_of(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  if (const char* const marked = ucnv_detectUnicodeSignature(
          bytes.data(), static_cast<int32_t>(bytes.size()), nullptr, &status))
    return marked;
  return is_utf8(bytes) ? "UTF-8" : "windows-1252";
}

}  // namespace

bool is_utf8(std::string_view bytes) { return simdutf::validate_utf8(bytes.data(), bytes.size()); }

std::string to_utf8(std::string_view bytes) {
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
