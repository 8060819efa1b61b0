#pragma once

#include "sim/decoder.h"

namespace warpscope::sim {

/// Decodes an add, min or max on pairs of 16-bit integers. Returns false for any other type.
bool decode_16x2(Decoder& d);

}  // namespace warpscope::sim
