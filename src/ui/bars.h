#pragma once

#include "draw/theme.h"
#include "ui/keys.h"

namespace warpscope::ui {

/// Each of these draws a bar across the window, and returns the bar's height.
float draw_toolbar(WindowContext& window);
float draw_bottom_bar(WindowContext& window, float above_bottom);
float draw_status_line(WindowContext& window, const Theme& theme);

}  // namespace warpscope::ui
