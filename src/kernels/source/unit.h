#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>

#include "kernels/source/conditions.h"
#include "kernels/source/declarations.h"
#include "kernels/source/overrides.h"
#include "launch/module.h"
#include "platform/files.h"

namespace warpscope::source {

constexpr uint64_t largest_source_bytes = 2 << 20;

struct Macro {
  std::optional<std::vector<std::string_view>> parameters;
  std::vector<Token> body;
};

struct File {
  struct Include {
    std::string_view directive;
    std::string name;
    bool is_quoted = false;
    const File* local = nullptr;  ///< null for the system's, CUDA's and missing ones
  };

  fs::path path;
  std::string name;  ///< for the compiler: plain ASCII, and unlike that of any other file
  std::string text;
  /// Without directives, and without branches of an #if that are known to be left out.
  std::vector<Token> tokens;
  std::vector<Declaration> declarations;
  std::vector<Include> includes;
};

/// Null outside all functions.
const Declaration* function_around(const File& file, const Token* token);

/// A source file with the local headers that it includes. Its parts point into each other.
class Unit {
 public:
  /// A definition in one of the files that a -D option has replaced.
  struct Override {
    std::string option;
    std::string file;
    int line;
  };

  /// `defines` are as for -D, and replace the files' own macros and constants of the same names.
  /// Fails only beyond the limits of size.
  Unit(const fs::path& path, std::string text, const std::vector<std::string>& include_folders,
       const std::vector<std::string>& defines, AllowedHeaders allowed = {});
  Unit(const Unit&) = delete;
  Unit& operator=(const Unit&) = delete;

  /// The main file comes first.
  const std::deque<File>& files() const { return files_; }
  /// A name can have several definitions, where an #if cannot be decided. The likeliest is first.
  const std::multimap<std::string_view, Macro>& macros() const { return macros_; }
  const Macro* find_macro(std::string_view name) const;

  /// The words of `tokens`, and of the macros that they lead to, are added to `words`.
  /// Returns those that were new.
  std::vector<std::string_view> collect_words(Tokens tokens,
                                              std::set<std::string_view>& words) const;

  const std::vector<Override>& overrides() const { return overrides_; }
  /// The -D options that are not part of the files' texts by now, and so go to the compiler.
  const std::vector<std::string>& remaining_defines() const { return remaining_defines_; }
  /// Whether a -D option has set `name`, in either way.
  bool is_given(std::string_view name) const { return given_.contains(name); }
  /// Whether an #if or a #pragma has named it.
  bool is_in_directive(std::string_view name) const { return directive_words_.contains(name); }

  /// Whether the compiler must be kept from reading files itself.
  bool is_confined() const { return allowed_.has_value(); }

 private:
  void read(const fs::path& path, std::string text);
  /// Notes that the option for `name`, if there is one, is to replace `part` of `file`.
  void note_override(const File& file, const Token& name, std::string_view part, bool is_macro);
  File& add_file(const fs::path& path, std::string text);
  void scan(File& file);
  void define(Tokens directive);
  void include(File& file, std::string_view directive, Tokens words);

  std::vector<std::string> include_folders_;
  AllowedHeaders allowed_;
  Conditions conditions_;
  int unsure_branches_ = 0;                                ///< around what is being read
  std::map<std::string, std::string, std::less<>> given_;  ///< the last option for each name
  std::vector<std::string> remaining_defines_;
  std::vector<Override> overrides_;
  std::set<std::string, std::less<>> directive_words_;
  // The first reading finds the edits, and a second one, if there are any, takes the edited texts.
  std::map<const File*, std::vector<TextEdit>> edits_;
  std::map<fs::path, std::string> edited_texts_;
  std::string defines_;
  std::deque<File> files_;
  std::multimap<std::string_view, Macro> macros_;
};

}  // namespace warpscope::source
