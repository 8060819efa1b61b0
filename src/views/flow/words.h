#pragma once

#include "views/view.h"

/// These functions produce the texts of the `flow` view.
namespace warpscope {

Message array_name(const DataFlow& flow, uint32_t array);
size_t worker_count(const FlowRound& round);
Message flow_caption(const DataFlow& flow);
Hover hover_of(const DataFlow& flow, uint32_t id);

}  // namespace warpscope
