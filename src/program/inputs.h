#pragma once

#include <map>
#include <vector>

#include "launch/shared_text.h"
#include "platform/files.h"

namespace warpscope {

/// A path that a compiler or linker looked up, and what it found there. A path that led nowhere is
/// an input too, because a file that appears there changes what is built.
struct Input {
  /// How a change is recognised.
  enum class Kind : uint8_t {
    text,       ///< One of the program's own files, compared by its content.
    other,      ///< Any other path of the user's, compared by its stamp.
    installed,  ///< A part of the system or the tools, compared by its size and time.
  };

  std::string path;  ///< An absolute path.
  Kind kind = Kind::other;
  std::string state;

  /// The input as it is at this moment.
  static Input at(const fs::path& path, Kind kind);
  bool is_unchanged() const { return at(path, kind).state == state; }
};

/// Texts in UTF-8, by their files' absolute paths.
using Sources = std::map<std::string, SharedText>;

/// The user's files that a program or a part of it was built from, as they were then.
struct BuiltFrom {
  Sources sources;
  std::vector<Input> inputs;

  void add(const BuiltFrom& more);
  /// Adds the inputs that are the user's, and leaves out the installed ones.
  void add(const std::vector<Input>& more);
};

constexpr uint64_t largest_source = 64 << 20;

}  // namespace warpscope
