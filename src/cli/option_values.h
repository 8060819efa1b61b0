#pragma once

#include <map>

#include "scene/options.h"

namespace warpscope::cli {

/// The values that were typed for the scene's options, by the options' keys.
class OptionValues {
 public:
  void add(std::string_view key, std::string text) {
    values_[scene_option(key).key].push_back(std::move(text));
  }
  void erase(std::string_view key) { values_.erase(key); }

  std::vector<std::string> all(std::string_view key) const {
    const auto found = values_.find(scene_option(key).key);
    return found == values_.end() ? std::vector<std::string>() : found->second;
  }
  /// If an option was given several times, the last value counts.
  std::optional<std::string> text(std::string_view key) const {
    const std::vector<std::string> texts = all(key);
    return texts.empty() ? std::nullopt : std::optional(texts.back());
  }
  bool has(std::string_view key) const { return text(key).has_value(); }

  /// Applies the options of `group` and of the groups before it, except those that are read when
  /// the kernel is loaded.
  void apply_to(Scene& scene, SceneOption::Group group) const {
    for (const SceneOption& option : scene_options()) {
      if (option.group <= group && !option.is_read_with_kernel) apply_to(scene, option.key);
    }
  }
  void apply_to(Scene& scene, std::string_view key) const {
    const SceneOption& option = scene_option(key);
    if (const auto given = text(key); given && option.value.set != nullptr)
      option.set(scene, *given, option.flag);
  }
  /// A scene without a kernel, for commands that read only its settings.
  Scene settings() const {
    Scene scene;
    apply_to(scene, SceneOption::Group::sweep);
    apply_to(scene, "shared");
    return scene;
  }

 private:
  std::map<std::string_view, std::vector<std::string>> values_;
};

}  // namespace warpscope::cli
