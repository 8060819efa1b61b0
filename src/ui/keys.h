#pragma once

#include "ui/overlays.h"

namespace warpscope::ui {

/// Acts on the keys that were pressed since the last frame.
void handle_keys(WindowContext& window);
/// Lists them, on a card.
void draw_help(WindowContext& window);

}  // namespace warpscope::ui
