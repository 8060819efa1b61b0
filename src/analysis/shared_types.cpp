#include "analysis/shared_types.h"

#include <cctype>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace warpscope {
namespace {

constexpr std::string_view pointer_prefix = "warpscope_type_of_";

/// The names in a declaration such as "float a[4][N + 1], b[4];".
std::vector<std::string> declared_names(std::string_view declaration) {
  std::vector<std::string> names;
  std::string word;
  bool word_has_ended = false;
  int depth = 0;
  for (const char letter : declaration) {
    const bool in_word = std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
    if (in_word && depth == 0) word = (word_has_ended ? "" : word) + letter;
    word_has_ended = !in_word;
    if (depth == 0 && (letter == '[' || letter == ',' || letter == ';') && !word.empty())
      names.push_back(std::exchange(word, ""));
    if (letter == '[' || letter == '(' || (letter == '<' && depth == 0)) ++depth;
    if (letter == ']' || letter == ')' || (letter == '>' && depth == 1 && !word.empty())) --depth;
  }
  return names;
}

/// Each pointer goes on its declaration's own line.
std::string with_pointers(std::string_view source) {
  constexpr std::string_view keyword = "__shared__";
  std::string out;
  int depth = 0;
  while (!source.empty()) {
    size_t length = 1;
    std::string added;
    if (source.starts_with("//") || source.starts_with('#')) {
      length = source.find('\n');
    } else if (source.starts_with("/*")) {
      length = source.find("*/");
    } else if (depth > 0 && source.starts_with(keyword) &&
               source.find(';') != std::string_view::npos) {
      length = source.find(';') + 1;
      for (const std::string& name :
           declared_names(source.substr(keyword.size(), length - keyword.size()))) {
        added += fmt::format(" auto* {0}{1} = &{1};", pointer_prefix, name);
      }
    } else {
      depth += static_cast<int>(source.front() == '{') - static_cast<int>(source.front() == '}');
    }
    out.append(source.substr(0, length)).append(added);
    source.remove_prefix(std::min(length, source.size()));
  }
  return out;
}

}  // namespace

SharedTypes::SharedTypes(Compiler& compiler, const Launch& launch, const std::stop_token& stop) {
  if (launch.source().find("__shared__") == std::string::npos) return;
  Launch probe = launch;
  probe.module.source = std::make_shared<const std::string>(with_pointers(launch.source()));
  try {
    build_ = compiler.build(probe, Output::debug_ptx, stop);
  } catch (const Error&) {
    build_ = nullptr;  // a declaration too unusual to follow: the tiles are then drawn as words
  }
}

ptx::SourceType SharedTypes::of(const std::string& symbol, uint64_t bytes) const {
  if (!build_) return {};
  const ptx::DebugInfo& debug = build_->debug;
  if (const auto known = debug.symbol_types.find(symbol); known != debug.symbol_types.end())
    return known->second;
  const std::string name = std::string(pointer_prefix) + ptx::source_name(symbol);
  ptx::SourceType found;
  for (const auto& [function, variables] : debug.variables) {
    for (const ptx::SourceVariable& variable : variables) {
      const uint64_t size = element_count(variable.type.extents) * variable.type.bytes;
      if (variable.name != name || (bytes != 0 && size != bytes)) continue;
      if (found.bytes == 0 || function == build_->kernel->name) found = variable.type;
    }
  }
  found.is_pointer = false;
  return found;
}

}  // namespace warpscope
