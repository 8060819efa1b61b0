#pragma once

#include <functional>

#include "platform/toml_table.h"
#include "platform/toml_writer.h"
#include "resources/resources.h"
#include "scene/files/scene_folder.h"

/// The table `program` of a scene. Reading it runs no program but those of the built-in lessons.
namespace warpscope {

/// What stands in for a program's launch on a machine where the program has not run: the file that
/// the kernel was compiled in, without arguments. `config` must have a ProgramSource.
FileSource stand_in_for(const LaunchConfig& config);

void write_program(TomlWriter& out, const std::string& name, const ProgramLink& program);

/// Returns the launch from this machine's last run of the program, if that run had the same files,
/// options and arguments. Otherwise it returns `read_stand_in()`, linked to a program that has yet
/// to run, and leaves a note in `folder`.
LaunchConfig read_program(const TomlTable& scene, SceneFolder& folder, Resources& resources,
                          const LaunchConfig& settings,
                          const std::function<LaunchConfig()>& read_stand_in);

}  // namespace warpscope
