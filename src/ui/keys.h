#pragma once

#include "ui/overlays.h"

namespace warpscope::ui {

/// Passes the keys that were pressed since the last frame to the app's key table.
void handle_keys(WindowContext& window);
/// Draws the dialog that lists the keys.
void draw_help(WindowContext& window);

}  // namespace warpscope::ui
