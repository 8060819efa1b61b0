#pragma once

#include <functional>
#include <optional>

#include "base/message.h"
#include "ui/window_content.h"

namespace warpscope::ui {

/// Opens the window, and returns when it is closed. Without a size, the window takes most of the
/// screen. `after_frame` is for benchmarks: it is called when a frame has been drawn, and ends the
/// loop by returning false. If it is given, frames follow each other without a pause.
void run_window(Resources& resources, const Settings& settings,
                std::optional<std::pair<int, int>> size,
                const std::function<bool(WindowContent&)>& after_frame = {});

/// Opens a hidden window, and returns the name of the renderer that draws it.
std::string probe_window();
/// Sends a few numbers from `device` to a texture, and describes which way they took.
Message probe_interop(const Gpu& device);

}  // namespace warpscope::ui
