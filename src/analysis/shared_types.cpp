#include "analysis/shared_types.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "syntax/tokens.h"

namespace warpscope {
namespace {

constexpr std::string_view pointer_prefix = "warpscope_type_of_";

/// The names in a declaration such as "float a[4][N + 1], b[4]".
std::vector<std::string_view> declared_names(source::Tokens declaration) {
  std::vector<std::string_view> names;
  for (const source::Tokens part : source::split_at_commas(declaration, true)) {
    std::string_view name;
    for (size_t at = 0; at < part.size() && part[at] != "["; ++at) {
      if (part[at].is_word()) name = part[at].text;
      if (source::is_one_of(part[at].text, {"(", "<"})) at = source::closing(part, at);
    }
    if (!name.empty()) names.push_back(name);
  }
  return names;
}

/// Declares a pointer to each shared variable of a function, on the line of the variable itself.
std::string with_pointers(std::string_view text) {
  const std::vector<source::Token> tokens = source::tokenize(text);
  std::string out;
  size_t copied = 0;
  int depth = 0;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    depth += static_cast<int>(*token == "{") - static_cast<int>(*token == "}");
    if (depth <= 0 || *token != "__shared__") continue;
    const auto end = std::ranges::find(token, tokens.end(), ";", &source::Token::text);
    if (end == tokens.end()) break;
    const size_t after = end->text.data() + 1 - text.data();
    out += text.substr(copied, after - copied);
    copied = after;
    for (const std::string_view name : declared_names({token + 1, end}))
      out += fmt::format(" auto* {0}{1} = &{1};", pointer_prefix, name);
    token = end;
  }
  return out.append(text.substr(copied));
}

}  // namespace

SharedTypes::SharedTypes(Compiler& compiler, const Launch& launch, const std::stop_token& stop) {
  if (launch.source().find("__shared__") == std::string::npos) return;
  Launch probe = launch;
  probe.code.source = with_pointers(launch.source());
  probe.code.is_type_probe = true;
  try {
    build_ = compiler.build(probe, Output::debug_ptx, stop);
  } catch (const Error&) {
    // A declaration was too unusual to follow, so the tiles are drawn as plain words.
    build_ = nullptr;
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
