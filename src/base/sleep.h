#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "base/error.h"

namespace warpscope {

/// False in a browser that cannot suspend WebAssembly. There, a task that has started runs to its
/// end before the next one begins.
bool work_runs_side_by_side();

/// Waits for `seconds`. Returns false as soon as a stop is requested.
bool pause_for(double seconds, const std::stop_token& stop);

/// Waits for `seconds`. Throws Cancelled as soon as a stop is requested.
inline void sleep_for(double seconds, const std::stop_token& stop) {
  if (!pause_for(seconds, stop)) throw Cancelled();
}

/// Waits with `lock` released until `is_ready` holds, which another task announces on `changed`.
/// Throws Cancelled if a stop is requested. Unlike the standard wait, it also works in a browser.
void wait_until(std::condition_variable_any& changed, std::unique_lock<std::mutex>& lock,
                const std::stop_token& stop, const std::function<bool()>& is_ready);

}  // namespace warpscope
