#include "kernels/source/device_code.h"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/source/confinement.h"
#include "kernels/source/stand_ins.h"

namespace warpscope::source {
namespace {

using Kind = Declaration::Kind;
using Words = std::set<std::string_view>;

/// The CUDA headers that NVRTC can read. One that has a word here is kept only if the code uses it.
constexpr auto device_headers = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"cuda_fp", ""},
    {"cuda_bf16", ""},
    {"cuda_pipeline", ""},
    {"cuda_awbarrier", ""},
    {"cuComplex.h", ""},
    {"math_constants.h", ""},
    {"mma.h", ""},
    {"nv/", ""},
    {"cooperative_groups", "cooperative_groups"},
    {"cuda/", "cuda"},
    {"cub/", "cub"},
});

bool is_for_device(const Words& words) {
  return std::ranges::any_of(
      std::array{"__global__", "__device__", "__constant__", "__shared__", "__managed__"},
      [&](std::string_view mark) { return words.contains(mark); });
}

Words words_of(const Unit& unit, Tokens tokens) {
  Words words;
  unit.collect_words(tokens, words);
  return words;
}

bool is_pointer(Tokens variable) {
  return std::ranges::find(variable, "*", &Token::text) <
         std::ranges::find(variable, "=", &Token::text);
}

void blank(const File& file, std::string_view part, std::string& text) {
  const auto start = text.begin() + (part.data() - file.text.data());
  std::replace_if(start, start + std::ssize(part), [](char letter) { return letter != '\n'; }, ' ');
}

/// Replaces `tokens` by spaces. Directives stay, because a macro is often defined in a function.
void blank(const File& file, Tokens tokens, std::string& text) {
  // The text is scanned again, so that the unread branches of an #if are removed too.
  for (const Token& token : tokenize({tokens.front().text.begin(), tokens.back().text.end()})) {
    if (token.kind != Token::Kind::directive) blank(file, token.text, text);
  }
}

/// Whether `member` has a host-only type such as std::ofstream or thrust::device_vector.
bool names_host_library(Tokens member) {
  for (size_t at = 0; at + 2 < member.size(); ++at) {
    if (member[at + 1] != "::" || text_at(member, at - 2) == "cuda") continue;
    if (is_one_of(member[at].text, {"thrust", "cv", "boost"}) ||
        (member[at] == "std" && !has_stand_in(member[at + 2].text)))
      return true;
  }
  return false;
}

/// Chooses the declarations that go to NVRTC. It starts from the device code, and adds every type
/// and constant whose name the code chosen so far uses.
class DeviceCodeSelection {
 public:
  DeviceCodeSelection(const Unit& unit, std::string_view instance, std::string_view only_kernel)
      : unit_(unit) {
    for (const File& file : unit.files()) {
      for (const Declaration& declaration : file.declarations) classify(declaration, only_kernel);
    }
    add_words(tokenize(instance));
    while (!new_words_.empty()) {
      const std::string_view word = new_words_.back();
      new_words_.pop_back();
      for (auto [candidate, end] = candidates_.equal_range(word); candidate != end; ++candidate)
        keep(*candidate->second);
    }
  }

  const Words& words() const { return words_; }

  std::string text_of(const File& file) const {
    std::string text = file.text;
    for (const Declaration& declaration : file.declarations) {
      if (!kept_.contains(&declaration)) blank(file, declaration.tokens, text);
      for (const Tokens member : host_members(declaration)) blank(file, member, text);
    }
    for (const File::Include& include : file.includes) blank(file, include.directive, text);
    if (unit_.is_confined()) disable_includes(text);
    std::string result;
    size_t done = 0;
    for (const File::Include& include : file.includes) {
      const size_t start = include.directive.data() - file.text.data();
      result.append(text, done, start - done).append(replacement_of(include));
      done = start;
    }
    return with_strings_set_apart(result.append(text, done));
  }

 private:
  /// Inserts a space into `"C"__global__` and `"%"PRIu64`, which nvcc accepts and NVRTC misreads.
  std::string with_strings_set_apart(std::string_view text) const {
    std::string result;
    const char* done = text.data();
    const std::vector<Token> tokens = tokenize(text);
    for (size_t at = 1; at < tokens.size(); ++at) {
      const std::string_view before = tokens[at - 1].text;
      const std::string_view word = tokens[at].text;
      if (!before.ends_with('"') || std::to_address(before.end()) != word.data() ||
          !tokens[at].is_word())
        continue;
      if (before != "\"C\"" && unit_.find_macro(word) == nullptr && !is_stand_in_macro(word))
        continue;
      result.append(done, word.data() - done).append(" ");
      done = word.data();
    }
    return result.append(done, text.data() + text.size());
  }

  void add_words(Tokens tokens) {
    for (const std::string_view word : unit_.collect_words(tokens, words_))
      new_words_.push_back(word);
  }

  void keep_if_used(const Declaration& declaration) {
    for (const std::string_view name : declaration.names) candidates_.emplace(name, &declaration);
  }

  void classify(const Declaration& declaration, std::string_view only_kernel) {
    const Tokens tokens = declaration.tokens;
    const Tokens head = declaration.body_at == 0 ? tokens : tokens.first(declaration.body_at);
    const Words words = words_of(unit_, head);
    const std::string_view name = declaration.names.empty() ? "" : declaration.names.front();
    const bool is_instantiation = tokens.front() == "template" && text_at(tokens, 1) != "<";
    if (declaration.kind == Kind::using_namespace) {
      if (is_known_namespace(text_at(tokens, 2))) keep(declaration);
    } else if (is_for_device(words)) {
      const bool is_wanted = only_kernel.empty() || name == only_kernel || name == "operator";
      is_wanted ? keep(declaration) : keep_if_used(declaration);
    } else if (is_instantiation) {
      const auto is_its_template = [&](const Declaration* one) {
        return !one->names.empty() && one->names.front() == name;
      };
      if (std::ranges::any_of(kept_, is_its_template)) keep(declaration);
    } else if (tokens.front() == "}" || (name == "static_assert" && !words.contains("std"))) {
      keep(declaration);
    } else if (declaration.kind == Kind::type || words.contains("constexpr") ||
               (declaration.kind == Kind::variable && words.contains("const") &&
                !is_pointer(head))) {
      keep_if_used(declaration);
    }
  }

  bool is_known_namespace(std::string_view name) const {
    return is_one_of(name, {"std", "nvcuda", "wmma", "cooperative_groups", "cg", "cub", "cuda"}) ||
           std::ranges::any_of(unit_.files(), [&](const File& file) {
             return std::ranges::any_of(file.declarations, [&](const Declaration& one) {
               return one.scope.starts_with(std::string(name) + "::");
             });
           });
  }

  /// The members of a class that only the host can use.
  std::vector<Tokens> host_members(const Declaration& type) const {
    std::vector<Tokens> members;
    if (type.kind != Kind::type || type.body_at == 0 ||
        has(type.tokens.first(type.body_at), "enum"))
      return members;
    for (const Declaration& member : split_declarations(inside(type.tokens, type.body_at))) {
      if (member.kind == Kind::variable && names_host_library(member.tokens))
        members.push_back(member.tokens);
      if (member.kind != Kind::function) continue;
      const Words words = words_of(unit_, member.tokens);
      if (!is_for_device(words) && !words.contains("constexpr") &&
          !words.contains("static_assert") && (member.body_at != 0 || !words.contains("default")))
        members.push_back(member.tokens);
    }
    return members;
  }

  void keep(const Declaration& declaration) {
    if (!kept_.insert(&declaration).second) return;
    Tokens rest = declaration.tokens;
    for (const Tokens member : host_members(declaration)) {
      add_words({rest.data(), member.data()});
      rest = rest.subspan(member.data() + member.size() - rest.data());
    }
    add_words(rest);
  }

  std::string replacement_of(const File::Include& include) const {
    for (const auto& [prefix, word] : device_headers) {
      if (!include.name.starts_with(prefix) || (include.local != nullptr && include.is_quoted))
        continue;
      const bool leads_elsewhere = include.name.find("..") != std::string::npos ||
                                   include.name.find_first_of("\\\n\r>\"") != std::string::npos;
      if (leads_elsewhere || (!word.empty() && !words_.contains(word))) return "";
      return include.name == "cub/cub.cuh" ? "" : "#include <" + include.name + ">";
    }
    return include.local == nullptr ? "" : "#include \"" + include.local->name + "\"";
  }

  const Unit& unit_;
  Words words_;  ///< The words that the kept code uses.
  std::set<const Declaration*> kept_;
  std::vector<std::string_view> new_words_;  ///< Words whose candidates have not been kept yet.
  /// Declarations that are kept as soon as their name is used.
  std::multimap<std::string_view, const Declaration*> candidates_;
};

}  // namespace

void put_device_code(const Unit& unit, CompileRequest& request, std::string_view only_kernel) {
  const DeviceCodeSelection selection(unit, request.instantiate, only_kernel);
  Words wanted = selection.words();
  for (const File& file : unit.files()) {
    (&file == &unit.files().front() ? request.source : request.headers[file.name]) =
        selection.text_of(file);
    for (const Declaration& declaration : file.declarations) {
      if (declaration.kind == Kind::using_namespace ||
          has(declaration.tokens.first(std::min<size_t>(2, declaration.tokens.size())), "std"))
        continue;
      const bool is_host_function =
          declaration.kind == Kind::function && !has(declaration.tokens, "__device__");
      for (const std::string_view name : declaration.names) {
        if (!is_host_function) wanted.erase(name);
      }
    }
  }
  request.file_name = unit.files().front().name;
  request.prelude = stand_ins_for(wanted);
}

std::set<std::string_view> words_used_by(const Unit& unit, std::string_view kernel,
                                         std::string_view instance) {
  return DeviceCodeSelection(unit, instance, kernel).words();
}

std::vector<std::string> missing_headers(const Unit& unit) {
  std::vector<std::string> names;
  for (const File& file : unit.files()) {
    for (const File::Include& include : file.includes) {
      const std::string& name = include.name;
      const bool is_usual = name.starts_with("cuda") || name.starts_with("device_") ||
                            name.starts_with("std") || name == "math.h";
      if (include.local == nullptr && !is_usual &&
          (include.is_quoted || name.starts_with("curand") || name.starts_with("thrust/") ||
           name.starts_with("helper_")))
        names.push_back(name);
    }
  }
  return names;
}

}  // namespace warpscope::source
