#pragma once

#include "draw/theme.h"
#include "ui/keys.h"

namespace warpscope::ui {

/// Each draws a bar across the window, and returns its height.
float draw_toolbar(WindowContext& window);
float draw_bottom_bar(WindowContext& window, float above_bottom);
float draw_status_line(WindowContext& window, const Theme& theme);

}  // namespace warpscope::ui
