#include "platform/command.h"

#include "platform/system.h"

namespace warpscope {

int run_command(const Command& /*command*/, const std::stop_token& /*stop*/) {
  refuse_in_browser();
}

}  // namespace warpscope
