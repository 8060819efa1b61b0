#pragma once

#include <string>

#include "platform/files.h"

namespace warpscope {

/// The user's choices that apply to every scene. They are kept in settings.toml.
struct Preferences {
  static constexpr double least_text_scale = 0.6;
  static constexpr double most_text_scale = 2.5;

  std::string language = "en";
  bool dark = false;
  bool projector = false;
  double text_scale = 1;
  bool motion = true;

  bool operator==(const Preferences&) const = default;
};

/// If `folder` has no settings.toml, returns the defaults with the desktop's language.
Preferences read_preferences(const fs::path& folder);
void write_preferences(const fs::path& folder, const Preferences& preferences);

}  // namespace warpscope
