#pragma once

#include "cli/options.h"
#include "scene/files/scene_file.h"

/// A scene file or a launch file in the place of KERNEL.
namespace warpscope::cli {

/// Opens the scene file, and applies the options to its launch. It reports what the scene needs and
/// this machine lacks.
Arrangement open_scene_with(Resources& resources, const Options& options);

/// Opens the launch file, and applies the options to it.
LaunchConfig open_launch_with(Resources& resources, const Options& options);

/// Applies the options that were given to `saved`.
LaunchConfig changed_launch(Resources& resources, LaunchConfig saved, const Options& options);

}  // namespace warpscope::cli
