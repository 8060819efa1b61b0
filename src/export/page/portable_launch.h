#pragma once

#include "launch/compiler.h"

namespace warpscope {

/// The same launch in a form that can be given to someone else. Its code is PTX, so it needs no
/// file, header or compiler. It has only the device code that the kernel uses, with the other lines
/// of the source left blank, and none of this machine's folders.
Launch portable_launch(Compiler& compiler, Launch launch, const std::stop_token& stop = {});

}  // namespace warpscope
