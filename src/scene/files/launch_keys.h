#pragma once

#include "platform/toml_table.h"
#include "platform/toml_writer.h"
#include "resources/resources.h"
#include "scene/files/scene_folder.h"

/// How a scene file stores a LaunchConfig: the source, its data, the launch's shape and the GPU.
namespace warpscope {

void write_config(TomlWriter& out, const Resources& resources, const LaunchConfig& launch);
/// Writes the bulky part, which must come last in the table `name`.
void write_config_contents(TomlWriter& out, const std::string& name, const Resources& resources,
                           const LaunchConfig& launch);
LaunchConfig read_config(const TomlTable& table, SceneFolder& folder, Resources& resources);

}  // namespace warpscope
