#pragma once

#include "model/time/advice_facts.h"
#include "model/time/block_sample.h"

namespace warpscope::model {

/// `weights` says how many blocks of the grid each sampled one stands for.
AdviceFacts gather_advice_facts(const SampledLaunch& sampled,
                                const std::map<const BlockRecord*, double>& weights);

}  // namespace warpscope::model
