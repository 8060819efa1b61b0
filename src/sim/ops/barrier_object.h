#pragma once

#include "sim/decoder.h"

namespace warpscope::sim {

/// Decodes an arrival at a barrier object that stands for the completion of the thread's earlier
/// asynchronous operations of `kind`.
void decode_async_arrival(Decoder& d, AsyncKind kind);

}  // namespace warpscope::sim
