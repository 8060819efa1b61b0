#pragma once

#include "kernels/source/defaults.h"
#include "platform/toml_table.h"
#include "platform/toml_writer.h"
#include "resources/resources.h"
#include "scene/files/scene_folder.h"

/// How a scene file stores a source: a built-in kernel by name, and any other with all of its
/// files.
namespace warpscope {

void write_kernel(TomlWriter& out, const LaunchConfig& config);
/// Writes the texts and arrays. Some of them become tables inside the table `name`.
void write_kernel_contents(TomlWriter& out, const std::string& name, const LaunchConfig& config);

/// Reads the source and the shape of its launch. `settings` supplies the macros, include folders
/// and GPU, and defaults fill what `given` leaves open. Where the carried copy of a user's kernel
/// is used, the include folders are dropped, because the copy has all of its headers.
LaunchConfig read_kernel(const TomlTable& table, SceneFolder& folder, Resources& resources,
                         const LaunchConfig& settings, const source::GivenLaunchOptions& given);
/// Applies the scene's edits to the text `source`.
std::string edited_source(const TomlTable& table, std::string source);

}  // namespace warpscope
