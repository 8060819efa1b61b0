#pragma once

#include "model/time/advice_facts.h"
#include "model/time/block_sample.h"

namespace warpscope::model {

/// Collects the facts on which advice is based. `weights` says how many blocks of the grid each
/// sampled block represents.
AdviceFacts gather_advice_facts(const SampledLaunch& sampled,
                                const std::map<const BlockRecord*, double>& weights);

}  // namespace warpscope::model
