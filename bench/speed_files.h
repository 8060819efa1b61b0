#pragma once

#include <nlohmann/json.hpp>

#include "measure/desktop/calibration.h"
#include "resources/resources.h"

/// The files in bench/speed/: NAME.cu has kernels, and NAME.CARD.json their times on a card.
namespace warpscope::bench {

using Json = nlohmann::ordered_json;

DeviceCode module_in(const fs::path& source);
/// A row of a JSON file.
CalibrationRun launch_in(const Json& row);

/// Runs the "launch" lines of `source` on the GPU, and prints their JSON file.
void time_launches(Resources& resources, const fs::path& source, bool only_once);

}  // namespace warpscope::bench
