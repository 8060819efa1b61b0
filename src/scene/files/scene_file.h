#pragma once

#include "platform/toml_table.h"
#include "platform/toml_writer.h"
#include "resources/resources.h"
#include "scene/arrangement.h"

/// Scene files. docs/scenes-and-lessons.md describes the format.
namespace warpscope {

/// Fails for a name that no view has.
using ViewCheck = void (*)(std::string_view name);

constexpr std::string_view scene_extension = ".scene";
bool is_scene_file(const fs::path& file);

/// The text of a scene file. Fails where one of the user's arrays is too large to carry.
std::string scene_text(const Resources& resources, const Arrangement& shown);
/// `file` names the text in errors, and relative paths start from its folder. Parsing compiles a
/// user's kernel, and fails for a scene that cannot run.
Arrangement parse_scene(Resources& resources, ViewCheck check_view, std::string_view text,
                        const fs::path& file);

/// The files that saving would name but not embed, because the scene that was opened had named them
/// outside its own folder.
std::vector<std::string> files_left_outside(const Arrangement& shown);
/// Lifts that restriction, once the user has agreed to embed the files.
Arrangement with_all_files_embedded(Arrangement shown);

/// Replaces `file` atomically.
void save_scene(const Resources& resources, const Arrangement& shown, const fs::path& file);
Arrangement open_scene(Resources& resources, ViewCheck check_view, const fs::path& file);

/// Opens a recording for Scene::recordings. A scene file can name only recordings that were opened
/// with this function.
std::shared_ptr<const Recording> open_recording(const fs::path& file);

/// Reads the keys of a scene file, which a lesson's step has too.
Arrangement read_arrangement(Resources& resources, ViewCheck check_view, const TomlTable& table);
/// `prefix` is empty, or else the name of the table that `out` is in, followed by a dot.
void write_arrangement(TomlWriter& out, const std::string& prefix, const Resources& resources,
                       const Arrangement& shown);

}  // namespace warpscope
