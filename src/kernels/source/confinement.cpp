#include "kernels/source/confinement.h"

#include <cctype>
#include <string_view>
#include <vector>

namespace warpscope::source {

void disable_includes(std::string& text) {
  // With spaces and backslashes removed, there is no way left to split a word or a line.
  std::string letters;
  std::vector<size_t> places;
  for (size_t at = 0; at < text.size(); ++at) {
    if (std::isgraph(static_cast<unsigned char>(text[at])) == 0 || text[at] == '\\') continue;
    letters += text[at];
    places.push_back(at);
  }
  // These two track whether only comments lie between some # and this position, and whether such a
  // comment is open. An apparent end of a comment may have had a space in it, so both readings are
  // followed.
  bool follows_mark = false;
  bool is_in_comment = false;
  for (size_t at = 0; at < letters.size(); ++at) {
    const std::string_view before = std::string_view(letters).substr(0, at + 1);
    const std::string_view rest = std::string_view(letters).substr(at);
    if (follows_mark &&
        (rest.starts_with("include") || rest.starts_with("import") || rest.starts_with("embed")))
      text[places[at]] = '_';
    is_in_comment = is_in_comment || (follows_mark && rest.starts_with("/*"));
    follows_mark = before.ends_with('#') || before.ends_with("%:") || before.ends_with("?\?=") ||
                   (is_in_comment && before.ends_with("*/"));
  }
}

}  // namespace warpscope::source
