#include "cuda/nvrtc_inputs.h"

#include <set>

#include "base/text.h"
#include "platform/cache.h"
#include "syntax/tokens.h"

namespace warpscope::cuda {
namespace {

class HeaderSearch {
 public:
  explicit HeaderSearch(const CompileRequest& request) : request_(request) {}

  /// Searches a text of the file `file`. Returns false if the text's inputs cannot be listed.
  bool scan(std::string_view text, const fs::path& file, bool is_on_disk) {
    if (text.find("__TIME") != std::string_view::npos ||
        text.find("__DATE__") != std::string_view::npos)
      return false;
    for (const source::Token& token : source::tokenize(text)) {
      if (token.kind != source::Token::Kind::directive) continue;
      const std::vector<source::Token> words = source::tokenize(token.text.substr(1));
      for (size_t at = 0; at < words.size(); ++at) {
        const std::string word = lower_case(words[at].text);
        const bool is_include = at == 0 && word.starts_with("include");
        // CUDA's headers wrap __has_include in macros with such names.
        const bool is_test =
            word.find("has_include") != std::string::npos && source::text_at(words, at + 1) == "(";
        if (!is_include && !is_test) continue;
        const std::string_view first = source::text_at(words, at + (is_test ? 2 : 1));
        const bool is_quoted = first.starts_with('"');
        if (!is_quoted && first != "<") {
          if (words[0] == "define") continue;  // The wrapper's uses name the headers.
          return false;
        }
        const std::string_view rest(first.data() + 1, std::to_address(token.text.end()));
        const std::string name(rest.substr(0, rest.find(is_quoted ? '"' : '>')));
        if (!is_on_disk && request_.headers.contains(name)) continue;
        if (is_quoted && !visit(file.parent_path() / name)) return false;
        for (const fs::path folder : request_.include_folders) {
          if (!visit(folder / name)) return false;
        }
      }
    }
    return true;
  }

  std::vector<std::string> found;

 private:
  bool visit(const fs::path& file) {
    std::error_code missing;
    if (!paths_.insert(file).second || !fs::exists(file, missing) ||
        fs::is_directory(file, missing))
      return true;
    if (!fs::is_regular_file(file, missing)) return false;
    // Headers that include each other by way of ".." have endlessly many paths.
    found.push_back(file);
    if (!real_paths_.insert(whole_path(file)).second) return true;
    const std::string text = read_file(file, 16 << 20);
    found.push_back(digest_of(text));
    return scan(text, file, true);
  }

  const CompileRequest& request_;
  std::set<std::string> paths_;
  std::set<std::string> real_paths_;
};

}  // namespace

std::optional<std::vector<std::string>> headers_on_disk(const CompileRequest& request) try {
  HeaderSearch search(request);
  if (!search.scan(request.source, request.file_name, false)) return std::nullopt;
  for (const auto& [name, text] : request.headers) {
    if (!search.scan(text, name, false)) return std::nullopt;
  }
  return std::move(search.found);
} catch (const Error&) {
  return std::nullopt;  // A header that cannot be read is NVRTC's to report.
}

}  // namespace warpscope::cuda
