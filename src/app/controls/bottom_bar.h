#pragma once

#include "app/controls/controls.h"
#include "app/controls/frontend.h"

namespace warpscope {

void describe_play_buttons(Controls& bar, AppState& app);
/// The bar under the views plays and steps the launch, and has the current layout's own controls.
void describe_bottom_bar(Controls& bar, Frontend& frontend);

}  // namespace warpscope
