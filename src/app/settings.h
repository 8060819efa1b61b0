#pragma once

#include <optional>

#include "app/preferences.h"
#include "lesson/lesson.h"

namespace warpscope {

/// What a front end tells the app at its start.
struct Settings {
  Arrangement shown;
  std::optional<Lesson> lesson;
  /// Reads the lessons that are opened later, in the background. If it is empty, open_lesson is
  /// used.
  std::function<Lesson(const std::string& name, const std::string& language)> read_lesson;
  bool shows_start_page = false;
  fs::path named_file;  ///< The file from the command line, for the list of recent files.
  fs::path own_file;    ///< A kernel file that is opened at once, with its remembered launch.
  Preferences preferences;
  bool playing = true;
  bool uses_interop = true;
  /// Puts a PNG file's bytes on the clipboard. It is called in the background.
  std::function<void(std::string)> offer_png;
  fs::path picture_folder = ".";
  /// The first folder keeps the preferences, and the second the last scene and unsaved text. With
  /// an empty path, nothing is kept.
  fs::path config_folder;
  fs::path state_folder;
};

}  // namespace warpscope
