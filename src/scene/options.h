#pragma once

#include <map>
#include <span>

#include "scene/scene.h"

namespace warpscope {

/// An option is one setting of a scene. The command line, scene files and page links all read and
/// write settings through the one table of these options.
struct SceneOption {
  enum class Form : uint8_t { flag, whole, share, text, choice, texts, lines };
  /// Says which commands take the option. A command that takes a group also takes the groups before
  /// it.
  enum class Group : uint8_t { launch, sweep, picture };

  /// The values that an option can have, and how to reach its value in a scene.
  struct Value {
    Form form = Form::text;
    int64_t least = 0;
    int64_t most = 0;
    /// The choices, separated by spaces. For a flag, these are the command line's words for off and
    /// on, if it takes any.
    std::string_view choices;
    /// Null, like `set`, for an option that names the kernel or a file. Both functions pass a
    /// choice as its number.
    std::string (*get)(const Scene&) = nullptr;
    /// Requires a text that is valid for the form. `called` names the option in an error.
    void (*set)(Scene&, const std::string& text, std::string_view called) = nullptr;
    bool follows_kernel = false;  ///< The default value depends on the kernel.
  };

  std::string_view key;
  Value value;
  std::string_view flag;  ///< The command line's flag, or empty for none.
  Group group = Group::picture;
  std::string_view help;
  /// The kernel's defaults depend on this option, so the code that loads the kernel reads it.
  bool is_read_with_kernel = false;

  /// The position of `text` among the choices.
  std::optional<size_t> choice_of(std::string_view text) const;
  /// The option's value as text. It is empty where the scene has no value for the option.
  std::string text_in(const Scene& scene) const;
  /// Whether a scene file that left the option out would give the same value.
  bool is_usual_in(const Scene& scene) const;
  /// Fails, and changes nothing, for a text that is not a value of the option.
  void set(Scene& scene, const std::string& text, std::string_view called) const;
};

std::span<const SceneOption> scene_options();
const SceneOption& scene_option(std::string_view key);

inline void set_option(Scene& scene, std::string_view key, const std::string& text) {
  scene_option(key).set(scene, text, key);
}

/// Writes sides such as "16x16". Trailing sides that equal `missing` are left out.
std::string sides_text(Dim3 sides, uint32_t missing = 1);

}  // namespace warpscope
