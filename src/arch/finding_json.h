#pragma once

#include "arch/finding.h"
#include "platform/child_messages.h"

namespace warpscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, lines, message)

}  // namespace warpscope
