#pragma once

#include <cstdint>
#include <functional>

namespace warpscope {

/// Calls `work(index, worker)` for each index below `count`, on up to `workers` threads.
/// After an exception, no further call starts. The exception from the lowest index is rethrown,
/// so that the outcome does not depend on timing.
void parallel_for(uint64_t count, int workers, const std::function<void(uint64_t, int)>& work);

}  // namespace warpscope
