#pragma once

#include "app/controls/controls.h"
#include "app/controls/frontend.h"

namespace warpscope {

void describe_menu(Controls& menu, Frontend& frontend);

}  // namespace warpscope
